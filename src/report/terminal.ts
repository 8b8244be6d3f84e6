import path from 'node:path'
import picocolors from 'picocolors'
import { groupBy } from '../domain/group-by.ts'
import type { Result } from '../domain/result.ts'
import { type Digest, digestOf, exampleOf } from './digest.ts'
import { checkLines, groupLines, unexplained } from './terminal/failure-lines.ts'
import { type Colors, indent, line, more, padded, some } from './terminal/lines.ts'
import { adviceOf } from './words/advice.ts'
import { caveatsOf, deliberateChanges, otherReasons, otherWarnings, sentenceOf } from './words/caveats.ts'
import { difference, duration, name, rate } from './words/figures.ts'
import { headlineOf } from './words/headline.ts'
import { jobFacts } from './words/job-facts.ts'
import { poolSentences } from './words/pool.ts'
import { floorSentence, recheckSentence, sliceName, sliceStatus } from './words/rates.ts'
import { metricSentence, shiftSentence } from './words/shifts.ts'
import { uncheckedProperties, uncheckedSentence } from './words/unchecked.ts'
import { promptChange } from './words/violations.ts'

const MOST_ITEMS = 8
const MOST_PRINTED_LINES = 12
const TONES = { pass: ['✓', 'green'], warn: ['✓', 'yellow'], block: ['✗', 'red'], error: ['!', 'yellow'] } as const

interface Options {
  color: boolean
  out: string
  /** The suite's file from the reader's folder, for the commands shown. Default: from the repository's root. */
  config?: string
}

/** The summary for a terminal or a log. The verdict comes last, where the eye is when a command ends. */
export function renderTerminal(result: Result, { color, out, config = result.suite.file }: Options): string {
  const colors = picocolors.createColors(color)
  const digest = digestOf({ ...result, suite: { ...result.suite, file: config } })
  const block = (title: string, items: string[]): string =>
    items.length === 0 ? '' : [colors.bold(title), ...items.map(indent)].join('\n')
  const sentences = (texts: string[]): string[] => some(texts, MOST_ITEMS, (text) => [line(text)])
  return [
    block(
      'Invariant violations',
      some(digest.groups, MOST_ITEMS, (group) => groupLines(digest, group, colors)),
    ),
    block('Slices', sliceLines(digest, colors)),
    block(
      'Regressed cases',
      some(digest.regressedCases, 3, (check) => checkLines(digest, check, colors)),
    ),
    block(
      'Failures',
      some(unexplained(digest), 3, (check) => checkLines(digest, check, colors)),
    ),
    block('Metrics', sentences(digest.movedMetrics.map(metricSentence))),
    block('Recheck', sentences((result.recheck ?? []).map(recheckSentence))),
    block('Floors missed', sentences(digest.missedFloors.map(floorSentence))),
    block('Errors', [
      ...sentences(otherReasons(result).map(sentenceOf)),
      ...faults(result, colors),
      ...sentences(uncheckedProperties(result.cases).map(uncheckedSentence)),
    ]),
    block('Distribution shifts (these do not block)', sentences(result.shifts.map(shiftSentence))),
    block(
      'Changes that weaken the suite',
      sentences(result.suite_changes.filter((row) => row.weakens).map((row) => row.message)),
    ),
    block('This change', sentences(deliberateChanges(digest))),
    block(
      'What the model is told has changed',
      (result.prompt_changes ?? [])
        .map(promptChange)
        .flatMap(({ title, diff }) => [title, ...diff.split('\n')].map((text) => line(text))),
    ),
    block('The baseline', sentences(poolSentences(result))),
    block('Warnings', sentences([...caveatsOf(digest), ...otherWarnings(result).map(sentenceOf)])),
    closing(digest, out, colors),
  ]
    .filter(Boolean)
    .join('\n\n')
}

function closing(digest: Digest, out: string, colors: Colors): string {
  const { result } = digest
  const { tone, verdict, cause } = headlineOf(digest)
  const [mark, paint] = TONES[tone]
  const step = adviceOf(digest)
  const facts = [...jobFacts(result), duration(result.duration_ms), `seed ${result.seed}`]
  return [
    colors.bold(colors[paint](`${mark} ${verdict}: ${cause}`)),
    ...(step ? [indent(line(step))] : []),
    indent(colors.dim(line(facts.join(' · ').replaceAll('`', '')))),
    indent(colors.dim(line(`Full report: ${path.join(out, 'report.html')}`))),
  ].join('\n')
}

/** Each distinct fault, with the end of what the target printed. */
function faults({ cases }: Result, colors: Colors): string[] {
  const faulty = cases.flatMap(({ id, fault }) => (fault?.error ? [{ id, ...fault.error }] : []))
  const distinct = [...groupBy(faulty, ({ message }) => message).values()].map(([first]) => first!)
  return some(distinct, MOST_ITEMS, ({ id, message, detail = '' }) => {
    const printed = detail.split('\n').map(line).filter(Boolean).slice(-MOST_PRINTED_LINES)
    return [line(`In ${name(id)}: ${message}`), ...printed.map((text) => indent(colors.dim(text)))]
  })
}

const MOST_SLICES = 16

function sliceLines(digest: Digest, colors: Colors): string[] {
  const rows = [...digest.moved, ...digest.still].filter((row) => row.runs > 0)
  const shown = rows.slice(0, MOST_SLICES)
  const cells = shown.map((row) => [
    line(sliceName(row).replaceAll('`', '')),
    row.baseline ? `${rate(row.baseline)} →` : '',
    rate(row),
    row.difference ? difference(row.difference) : '',
  ])
  const table = padded(cells).map((texts, index) => {
    const row = shown[index]!
    const quiet = row.status === 'steady' || row.status === 'not_compared'
    const paint = row.blocks ? colors.red : row.status === 'improved' ? colors.green : colors.yellow
    const status = digest.compared ? (quiet ? colors.dim : paint)(line(sliceStatus(row))) : ''
    return [...texts, status].filter(Boolean).join('  ')
  })
  const [worst] = digest.moved
  const example = worst?.status === 'regressed' ? exampleOf(digest, worst) : undefined
  const why =
    example && digest.regressedCases.length + unexplained(digest).length === 0
      ? checkLines(digest, example, colors)
      : []
  return [...table, ...more(rows.length - shown.length), ...why]
}
