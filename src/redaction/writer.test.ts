import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { folder } from '#testing/files'
import { logText } from './log-text.ts'
import { createRedactor } from './redactor.ts'
import { createWriter } from './writer.ts'

const writerOf = async (...secrets: string[]) => createWriter(await createRedactor({ secrets }))

test('JSON stays valid and keeps our own words when a secret is masked in it', async () => {
  const file = path.join(folder(), 'deep', 'a.json')
  ;(await writerOf('regressed', '12345678')).json(file, {
    status: 'regressed',
    text: 'it regressed: 12345678',
    seed: 12345678,
  })
  expect(JSON.parse(fs.readFileSync(file, 'utf8'))).toEqual({
    status: 'regressed',
    text: 'it ***: ***',
    seed: 12345678,
  })
})

test('a write that fails midway leaves the earlier file, and nothing else', async () => {
  const dir = folder({ 'a.txt': 'earlier' })
  function* pieces() {
    yield 'x'.repeat(200_000)
    throw new Error('no room')
  }
  const writer = await writerOf()
  expect(() => writer.file(path.join(dir, 'a.txt'), pieces())).toThrow('no room')
  expect([fs.readdirSync(dir), fs.readFileSync(path.join(dir, 'a.txt'), 'utf8')]).toEqual([['a.txt'], 'earlier'])
})

test('lines appear only when they are committed', async () => {
  const file = path.join(folder(), 'runs.jsonl')
  const lines = (await writerOf('a-long-secret')).lines(file)
  lines.write({ output: 'a-long-secret' })
  expect(fs.existsSync(file)).toBe(false)
  lines.commit()
  lines.discard()
  expect(fs.readFileSync(file, 'utf8')).toBe('{"output":"***"}\n')
})

test.each([
  '::error::x',
  'a\n  ::add-mask::x',
  'a\r::set-output name=a::b',
  'a ##[error]b',
  '\u001B[0m::error::x',
  '###[error]x',
  ':::error::x',
])('the log text of %j is no command to a runner', (text) => {
  expect(logText(text)).not.toMatch(/^\s*::|##\[|\r/m)
  expect(logText(text)).toMatch(/error|mask|output/)
})

test('ordinary text is logged as it is', () => {
  expect(logText('std::vector\n\t## Title é 😀')).toBe('std::vector\n\t## Title é 😀')
})

test('a secret address is masked without its query too', async () => {
  const writer = await writerOf('https://shop.example/hook/t0ken/?x=1')
  expect(writer.mask('https://shop.example/hook/t0ken answered 500')).toBe('*** answered 500')
})
