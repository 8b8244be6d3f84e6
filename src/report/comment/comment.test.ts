import { load } from 'js-yaml'
import { describe, expect, test } from 'vitest'
import {
  aCaseRow,
  aViolation,
  blockedResult,
  cleanResult,
  counts,
  manyViolations,
  RESULT_STATES,
} from '#testing/results'
import { resultSchema } from '../../domain/result.ts'
import { renderComment, renderProblems, renderSummary } from './comment.ts'

const visibleLines = (comment: string) => comment.split('<details>')[0]!.split('\n').filter(Boolean)
const waiverIn = (comment: string) => load(/```yaml\n([^]*?)\n```/.exec(comment)?.[1] ?? 'waivers: []') as any

test.each(Object.entries(RESULT_STATES))('the comment when %s', async (state, result) => {
  await expect(renderComment(resultSchema.parse(result))).toMatchFileSnapshot(`__snapshots__/${state}.md`)
})

test('a clean comment is three lines, and the rest is folded', () => {
  const comment = renderComment(cleanResult())
  expect(visibleLines(comment)).toHaveLength(3)
  expect(comment.trimEnd()).toMatch(/<\/details>$/)
})

test.each([
  ['no-baseline', /No baseline.*4,000 runs, about \$5\.70/],
  ['stale-and-thin', /40 days old/],
])('the second line tells of %s', (state, words) => {
  expect(renderComment(RESULT_STATES[state]!).split('\n')[1]).toMatch(words)
})

test('an unknown cost is not shown as zero', () => {
  const comment = renderComment(RESULT_STATES['stale-and-thin']!)
  expect(comment).toContain('cost unknown')
  expect(comment).not.toContain('$0')
})

test('each cause that kept an invariant from being checked is shown once', () => {
  const cases = Object.entries({ a: 'The judge is down.', b: 'No trace.', c: 'No trace.' }).map(([id, evidence]) =>
    aCaseRow(id, { safe: counts('e', { finding: { status: 'error', evidence } }) }),
  )
  const reason = { kind: 'unchecked_invariant', message: 'Unchecked.', property: 'safe', detail: 'The judge is down.' }
  const comment = renderComment(cleanResult({ verdict: 'error', cases, reasons: [{ ...reason, verdict: 'error' }] }))
  expect(comment.match(/The judge is down|No trace/g)).toEqual(['The judge is down', 'No trace'])
})

test("a relation's table repeats the part of the request that stayed the same", () => {
  const excerpt = { run: 1, input: 'Hi', output: 'a' }
  const finding = { status: 'fail' as const, evidence: 'It differs.', excerpt, follow_up: { run: 1, output: 'b' } }
  const cases = [aCaseRow('a', { stable: counts('f', { finding }) })]
  const violations = [aViolation({ case_id: 'a', property: 'stable' })]
  expect(renderComment(blockedResult({ cases, violations }))).toContain('| input | `Hi` | `Hi` |')
})

test('a case or property may be named like a member of every object', () => {
  const violations = [aViolation({ case_id: 'greeting', property: 'constructor' }), aViolation({ case_id: 'toString' })]
  expect(renderComment(blockedResult({ violations }))).toContain('**`constructor`** in `greeting`: failed 3 of 5 runs')
})

test('an oracle that looks at all runs is not said to have had one, and its command makes them all', () => {
  const violations = [
    aViolation({ case_id: 'a', property: 'same', failed: 1, runs: 1, baseline: { failed: 0, runs: 1 } }),
  ]
  const comment = renderComment(
    blockedResult({ violations, runs: 200, cases: [aCaseRow('a', { same: counts('f') }, { runs: 10 })] }),
  )
  expect(comment).toContain('failed across its 10 runs · new: held on `main`')
  expect(comment).toContain('passband run --case a --seed 7 --runs 10\npassband triage a')
})

describe('the waiver to paste', () => {
  const existing = (case_id: string, failed = 5) =>
    aViolation({ case_id, status: 'existing', baseline: { failed, runs: 20 } })
  const waiversFor = (...violations: ReturnType<typeof aViolation>[]) =>
    waiverIn(renderComment(blockedResult({ violations }))).waivers

  test('is not offered for a violation that the change caused', () => {
    expect(waiversFor(aViolation())).toEqual([])
  })

  test.each(['plain', 'null', '007', 'a: #b', '"\n\u0085##[x]'])('names the case %j exactly', (id) => {
    expect(waiversFor(existing(id))).toMatchObject([{ property: 'fee_disclosed', case_id: id, until: '2026-08-13' }])
  })

  test('covers the property when the fault moves between cases, unless that would excuse a new violation', () => {
    expect(waiversFor(existing('a', 0))[0]).not.toHaveProperty('case_id')
    expect(waiversFor(existing('a', 0), aViolation())).toMatchObject([{ case_id: 'a' }])
  })
})

describe('size', () => {
  test('2,000 violations of one property are one group, with what was left out counted', () => {
    const comment = renderComment(manyViolations(2000, 1))
    expect(comment).toContain('**`p0`** in 2,000 cases: failed 4,000 of 4,000 runs')
    expect(comment).toContain('… and 1,976 more, in the full report.')
    expect(comment).not.toContain('size limit')
  })

  test('detail is dropped to fit, and the comment says which', () => {
    const comment = renderComment(manyViolations(2000, 100))
    expect(comment.length).toBeLessThan(65_000)
    expect(comment).toContain('100 invariants violated in 2,000 cases')
    expect(comment).toMatch(/Left out to fit GitHub's size limit: \w+/)
    expect(comment).toContain('passband run --case c0 --seed 7')
  })

  test('the summary has room for more, within 1 MiB', () => {
    const result = manyViolations(2000, 100)
    const summary = renderSummary(result)
    expect(summary.length).toBeGreaterThan(renderComment(result).length)
    expect(Buffer.byteLength(summary)).toBeLessThan(2 ** 20)
  })
})

describe('the link to the run', () => {
  const linkFor = (run_url: string) =>
    /\[Full report\]\((.*?)\)/.exec(renderComment(cleanResult({ origin: { run_url } })))?.[1]

  test('never leaves the server that shows the comment', () => {
    expect(linkFor('https://github.com/a/b/actions/runs/5')).toBe('https://github.com/a/b/actions/runs/5')
    expect(linkFor('https://git.example/a/b/actions/runs/5/attempts/2')).toBe('/a/b/actions/runs/5/attempts/2')
  })

  test.each(['https://github.com/a/b/issues/5', 'https://x.example//b/actions/runs/5', 'javascript:alert(1)'])(
    'is not made of %s',
    (url) => {
      expect(linkFor(url)).toBeUndefined()
    },
  )
})

test("a suite's problems are listed from the repository's root, and counted beyond the first", () => {
  const problem = {
    place: { file: '/repo/evals/a.yml', line: 3, column: 5 },
    message: 'Unknown key ```.',
    remedy: 'Remove it.',
  }
  const comment = renderProblems(
    Array.from({ length: 3000 }, () => problem),
    '/repo',
  )
  expect(comment).toContain('````text\nevals/a.yml:3:5 Unknown key ```.\n  Remove it.')
  expect(comment).toContain('2,975 more problems')
})
