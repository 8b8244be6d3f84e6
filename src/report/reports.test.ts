import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { awkwardResults } from '#testing/awkward-text'
import { folder } from '#testing/files'
import {
  aCaseRow,
  blockedResult,
  cleanResult,
  counts,
  FEE_FINDING,
  manyViolations,
  RESULT_STATES,
} from '#testing/results'
import { createRedactor } from '../redaction/redactor.ts'
import { createWriter } from '../redaction/writer.ts'
import { annotationsOf } from './annotations.ts'
import { renderComment } from './comment/comment.ts'
import { renderJunit } from './junit.ts'
import { readResult } from './read-result.ts'
import { renderTerminal } from './terminal.ts'
import { writeReports } from './write-reports.ts'

describe('the terminal', () => {
  const plain = (state: string) => renderTerminal(RESULT_STATES[state]!, { color: false, out: 'out' })

  test('shows what a service printed before it failed', () => {
    const error = {
      kind: 'crash',
      message: 'The service exited.',
      detail: 'The service printed:\nno database',
    } as const
    const result = {
      ...RESULT_STATES.error!,
      cases: [aCaseRow('a', {}, { errors: 1, fault: { run: 1, seed: 1, error } })],
    }
    expect(renderTerminal(result, { color: false, out: 'out' })).toContain('\n    no database\n')
  })

  test('in every state', async () => {
    const all = Object.keys(RESULT_STATES).map((state) => `=== ${state}\n${plain(state).replaceAll(path.sep, '/')}\n`)
    await expect(all.join('\n')).toMatchFileSnapshot('__snapshots__/terminal.txt')
  })

  test('shows why a rated property failed when there is no baseline, as does the comment', () => {
    const cases = [aCaseRow('a', { answers_question: counts('pf', { status: 'not_compared', finding: FEE_FINDING }) })]
    const result = cleanResult({ baseline: null, slices: [], cases })
    for (const text of [renderTerminal(result, { color: false, out: 'out' }), renderComment(result)]) {
      expect(text).toContain('The reply states no amount.')
    }
  })

  test('the comment does not put down to chance the failures of a property that is never tested', () => {
    const failing = counts('ffff', { newly_fails: true, baseline: { passed: 20, runs: 20 }, finding: FEE_FINDING })
    const result = cleanResult({ cases: [aCaseRow('a', { trial: failing })] })
    result.properties.push({ ...result.properties[0]!, id: 'trial', enforced: false })
    expect(renderComment(result)).toContain('1 case with failures that were not compared, or are not enforced')
    expect(renderComment(result)).not.toContain('rule out chance')
  })

  test('has colour only on request', () => {
    expect(plain('blocked')).not.toContain('\u001B')
    expect(renderTerminal(blockedResult(), { color: true, out: 'out' })).toContain('\u001B[31m')
  })

  test('gives commands that run in the reader’s folder', () => {
    const result = blockedResult()
    result.suite.file = 'evals/passband.yml'
    const text = renderTerminal(result, { color: false, out: 'out', config: 'passband.yml' })
    expect(text).toContain('$ passband run --case')
    expect(text).not.toContain('--config')
  })
})

describe('annotations', () => {
  test('stand on the case, with the evidence and the command', () => {
    expect(annotationsOf(blockedResult())[0]).toEqual({
      level: 'error',
      title: 'Invariant violated: fee_disclosed',
      message: expect.stringMatching(
        /failed 3 of 5 runs[^]*states no amount[^]*passband run --case cancel_with_fee --seed 7/,
      ),
      file: 'cases/billing.yml',
      line: 3,
    })
  })

  test('keep to the limit of a step, and give each property a turn', () => {
    const errors = annotationsOf(manyViolations(300, 3)).filter(({ level }) => level === 'error')
    expect(errors).toHaveLength(9)
    expect(new Set(errors.map(({ title }) => title)).size).toBe(4)
    expect(errors.map(({ title }) => title)).toContain('Pass rate fell: refunds')
  })

  test('are never errors on a pass', () => {
    const passes = Object.values(RESULT_STATES).filter(({ verdict }) => verdict === 'pass')
    expect(passes.flatMap(annotationsOf).filter(({ level }) => level === 'error')).toEqual([])
  })
})

describe('junit.xml', () => {
  const COUNT = `
import json, sys, xml.etree.ElementTree as xml
roots = [xml.fromstring(text.encode()) for text in json.loads(sys.stdin.buffer.read())]
print(json.dumps([{
  'said': [int(root.get(key)) for key in ('tests', 'failures', 'errors')],
  'found': [len(root.findall('.//' + tag)) for tag in ('testcase', 'failure', 'error')],
} for root in roots]))`
  const parsed = (documents: string[]): { said: number[]; found: number[] }[] =>
    JSON.parse(execFileSync('python3', ['-c', COUNT], { input: JSON.stringify(documents), encoding: 'utf8' }))

  test('agrees with the verdict', () => {
    const results = Object.values(RESULT_STATES)
    const verdicts = parsed(results.map(renderJunit)).map(({ found: [, failures, errors] }) =>
      failures ? 'block' : errors ? 'error' : 'pass',
    )
    expect(verdicts).toEqual(results.map(({ verdict }) => verdict))
  })

  test('is well formed, with the right totals, whatever a result holds', () => {
    for (const { said, found } of parsed(fc.sample(awkwardResults, { seed: 5, numRuns: 100 }).map(renderJunit))) {
      expect(said).toEqual(found)
    }
  })
})

describe('the files', () => {
  const writer = async () => createWriter(await createRedactor({ secrets: [] }))

  test('the result is read back as it was written', async () => {
    const out = folder()
    expect(await writeReports(blockedResult(), out, await writer())).toEqual([])
    expect(readResult(path.join(out, 'result.json'))).toEqual(blockedResult())
  })

  test('one that cannot be written does not stop the others', async () => {
    const out = folder({ 'comment.md/in-the-way': '' })
    const problems = await writeReports(cleanResult(), out, await writer())
    expect(problems.map(({ place }) => place?.file)).toEqual([path.join(out, 'comment.md')])
    expect(fs.readdirSync(out).toSorted()).toEqual(['comment.md', 'junit.xml', 'report.html', 'result.json'])
  })

  test.each([
    [{ ...cleanResult(), format: 2 }, /format 2/],
    [{ ...cleanResult(), verdict: 'green' }, /`verdict`/],
    ['{"format": 1, "ver', /damaged/],
  ])('a newer or damaged result is refused (%#)', (content, message) => {
    expect(() => readResult(path.join(folder({ 'result.json': content }), 'result.json'))).toThrow(message)
  })
})
