import type { CaseRow, FloorRow, SliceRow, Violation } from '../domain/decision.ts'
import { groupBy } from '../domain/group-by.ts'
import type { Result } from '../domain/result.ts'
import { clip, plural } from '../domain/text.ts'
import { type Check, checkOf, type Digest, digestOf } from './digest.ts'
import { inert } from './inert.ts'
import { otherReasons, sentenceOf } from './words/caveats.ts'
import { commandsFor } from './words/commands.ts'
import { name, rate } from './words/figures.ts'
import { checkCounts, floorSentence, sliceName, sliceStatus, subjectOf } from './words/rates.ts'
import { metricSentence } from './words/shifts.ts'
import { evidenceOf, howOften, standing } from './words/violations.ts'

/** A test fails or errs only for what decided the verdict. Whatever only warns goes to its `output`. */
interface Test {
  name: string
  file?: string
  line?: number
  failure?: string
  error?: string
  skipped?: string
  output?: string
}

/** JUnit XML: a test for each case, for each slice's rate and floor, and for each other cause of the verdict. */
export function renderJunit(result: Result): string {
  const digest = digestOf(result)
  const violations = groupBy(result.violations, (row) => row.case_id)
  const groups = Object.entries({
    cases: result.cases.map((row) => caseTest(digest, row, violations.get(row.id) ?? [])),
    slices: result.slices.filter((row) => row.enforced).map((row) => sliceTest(digest, row)),
    floors: result.floors.map(floorTest),
    metrics: (result.metrics ?? []).map((row): Test => ({
      name: `${row.slice}: ${row.metric}`,
      failure: row.blocks ? metricSentence(row) : undefined,
    })),
    gate: otherReasons(result).map((reason): Test => ({
      name: reason.kind,
      [reason.verdict === 'error' ? 'error' : 'failure']: sentenceOf(reason),
    })),
  }).filter(([, tests]) => tests.length > 0)

  const suites = groups.map(([group, tests]) => {
    const classname = `${result.suite.name}.${group}`
    const testcases = tests.map((test) => testcase(test, classname))
    return element(
      'testsuite',
      { name: classname, ...totals(tests), timestamp: result.created_at },
      `\n${testcases.join('')}`,
    )
  })
  const all = {
    name: result.suite.name,
    ...totals(groups.flatMap(([, tests]) => tests)),
    time: (result.duration_ms / 1000).toFixed(3),
  }
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element('testsuites', all, `\n${suites.join('')}`)}`
}

function caseTest(digest: Digest, row: CaseRow, violations: readonly Violation[]): Test {
  const blocking: string[] = []
  const warnings: string[] = []
  for (const violation of violations) {
    const head = `${name(violation.property)} ${howOften(digest, violation)}; ${standing(digest, violation)}`
    const list = violation.blocks ? blocking : warnings
    list.push(explained(digest, head, checkOf(digest, row.id, violation.property)))
  }
  for (const [property, counts] of Object.entries(row.properties)) {
    if (counts.passed === counts.runs && !counts.finding) continue
    if (violations.some((violation) => violation.property === property)) continue
    const check = { row, property, counts }
    const list = counts.blocks ? blocking : warnings
    list.push(explained(digest, `${name(property)} ${checkCounts(digest, check)}`, check))
  }
  const fault = row.errors > 0 ? `${plural(row.errors, 'run')} ended in error: ${row.fault?.error?.message ?? ''}` : ''
  const errs = digest.result.verdict === 'error'
  return {
    name: row.id,
    file: row.file,
    line: row.line,
    failure: blocking.join('\n\n'),
    error: errs ? fault : '',
    skipped: row.runs === 0 ? 'The case did not run.' : '',
    output: [...warnings, errs ? '' : fault].filter(Boolean).join('\n\n'),
  }
}

function explained({ result }: Digest, head: string, check: Check | undefined): string {
  if (!check) return head
  const { finding } = check.counts
  return [head, ...(finding ? [clip(evidenceOf(finding), 1000)] : []), ...commandsFor(result, check)].join('\n')
}

function sliceTest({ base }: Digest, row: SliceRow): Test {
  const against = row.baseline ? `, against ${rate(row.baseline)} on ${base}` : ''
  const text = `${sliceStatus(row)}: ${rate(row)}${against}`
  const label = sliceName(row).replaceAll('`', '')
  if (row.blocks) return { name: label, failure: text }
  return row.status === 'not_compared' ? { name: label, skipped: text } : { name: label, output: text }
}

function floorTest(floor: FloorRow): Test {
  return { name: subjectOf(floor).replaceAll('`', ''), failure: floor.missed ? floorSentence(floor) : '' }
}

function totals(tests: readonly Test[]): Record<string, number> {
  return {
    tests: tests.length,
    failures: tests.filter((test) => test.failure).length,
    errors: tests.filter((test) => test.error).length,
    skipped: tests.filter((test) => test.skipped).length,
  }
}

function testcase(test: Test, classname: string): string {
  let content = ''
  for (const kind of ['failure', 'error', 'skipped'] as const) {
    const text = test[kind]
    if (text) content += element(kind, { message: text.split('\n')[0] }, escaped(text))
  }
  if (test.output) content += element('system-out', {}, escaped(test.output))
  return element('testcase', { name: test.name, classname, file: test.file, line: test.line }, content)
}

function element(tag: string, attributes: Record<string, string | number | undefined>, xml: string): string {
  let opening = tag
  for (const [key, value] of Object.entries(attributes)) {
    if (value !== undefined) opening += ` ${key}="${escaped(String(value))}"`
  }
  return xml ? `<${opening}>${xml}</${tag}>\n` : `<${opening}/>\n`
}

function escaped(text: string): string {
  return inert(text).replaceAll(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`)
}
