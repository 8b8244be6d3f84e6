import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { folder } from '#testing/files'
import { aCase } from '#testing/samples'
import { createRedactor } from '../redaction/redactor.ts'
import { writeOutput } from './write-output.ts'

const study = { redactor: await createRedactor({ secrets: [] }), suite: { cases: [] } }

test('an earlier output is replaced until the user edits it', () => {
  const out = folder()
  const [usual, second] = [path.join(out, 'shrunk.yml'), path.join(out, 'shrunk-2.yml')]
  writeOutput(out, 'shrunk.yml', 'one', study)
  expect(writeOutput(out, 'shrunk.yml', 'two', study)).toEqual({ file: usual })
  fs.appendFileSync(usual, ' # mine')
  for (const text of ['three', 'four'])
    expect(writeOutput(out, 'shrunk.yml', text, study)).toEqual({ file: second, spared: usual })
  expect([usual, second].map((file) => fs.readFileSync(file, 'utf8'))).toEqual(['two # mine', 'four'])
})

test("a file or folder that was there first is the user's", () => {
  const out = folder({ 'shrunk.yml': 'mine', 'shrunk-2.yml/inside': '' })
  expect(writeOutput(out, 'shrunk.yml', 'ours', study).file).toBe(path.join(out, 'shrunk-3.yml'))
})

test('an output that the suite has taken in is left alone', () => {
  const out = folder()
  const { file } = writeOutput(out, 'promoted.yml', 'one', study)
  const suite = { cases: [aCase({ place: { file } })] }
  expect(writeOutput(out, 'promoted.yml', 'two', { ...study, suite }).spared).toBe(file)
})
