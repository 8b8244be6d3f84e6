import path from 'node:path'
import picocolors from 'picocolors'
import type { Result } from '../domain/result.ts'
import { clip, formatCount } from '../domain/text.ts'
import { type Check, checkOf, type Digest, digestOf, exampleOf, type ViolationGroup } from './digest.ts'
import { inert } from './inert.ts'
import { caveatsOf, otherReasons, otherWarnings, sentenceOf } from './words/caveats.ts'
import { commandsFor } from './words/commands.ts'
import { difference, duration, name, names, rate } from './words/figures.ts'
import { headlineOf } from './words/headline.ts'
import { jobFacts } from './words/job-facts.ts'
import { nextStep } from './words/next-step.ts'
import { poolSentences } from './words/pool.ts'
import { checkCounts, floorSentence, recheckSentence, sliceName, sliceStatus } from './words/rates.ts'
import { whyNothingRan } from './words/selection.ts'
import { shiftSentence } from './words/shifts.ts'
import { uncheckedProperties, uncheckedSentence } from './words/unchecked.ts'
import { evidenceOf, howOften, groupTotals, standing } from './words/violations.ts'

type Colors = ReturnType<typeof picocolors.createColors>

const MOST_ITEMS = 8
const MOST_SLICES = 16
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
    block('Recheck', sentences((result.recheck ?? []).map(recheckSentence))),
    block('Floors missed', sentences(digest.missedFloors.map(floorSentence))),
    block(
      'Errors',
      sentences([
        ...otherReasons(result).map(sentenceOf),
        ...faults(result),
        ...uncheckedProperties(result.cases).map(uncheckedSentence),
      ]),
    ),
    block('Distribution shifts (these do not block)', sentences(result.shifts.map(shiftSentence))),
    block(
      'Changes that weaken the suite',
      sentences(result.suite_changes.filter((row) => row.weakens).map((row) => row.message)),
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
  const step = result.cases.length === 0 && tone === 'pass' ? whyNothingRan(result.selection) : nextStep(digest)
  const facts = [...jobFacts(result), duration(result.duration_ms), `seed ${result.seed}`]
  return [
    colors.bold(colors[paint](`${mark} ${verdict}: ${cause}`)),
    ...(step ? [indent(line(step))] : []),
    indent(colors.dim(line(facts.join(' · ').replaceAll('`', '')))),
    indent(colors.dim(line(`Full report: ${path.join(out, 'report.html')}`))),
  ].join('\n')
}

function groupLines(digest: Digest, group: ViolationGroup, colors: Colors): string[] {
  const [first, ...others] = group.violations
  const check = checkOf(digest, first.case_id, first.property)
  const mark = group.blocks ? colors.red('✗') : colors.yellow('!')
  const example = `${name(first.case_id)}: ${howOften(digest, first)}; ${standing(digest, first)}`
  const details = check ? evidenceLines(digest, check, colors) : []
  if (others.length === 0) return [`${mark} ${line(`${name(group.property)} in ${example}`)}`, ...details.map(indent)]
  const rest = [
    line(`For example ${example}`),
    ...details,
    line(
      `Also in ${names(
        others.map((row) => row.case_id),
        5,
      )}`,
    ),
  ]
  return [`${mark} ${line(`${name(group.property)} ${groupTotals(digest, group)}`)}`, ...rest.map(indent)]
}

function checkLines(digest: Digest, check: Check, colors: Colors): string[] {
  const head = line(`${name(check.property)} in ${name(check.row.id)} ${checkCounts(digest, check)}`)
  return [head, ...evidenceLines(digest, check, colors).map(indent)]
}

function evidenceLines({ result }: Digest, check: Check, colors: Colors): string[] {
  const { finding } = check.counts
  const commands = commandsFor(result, check).map((command) => colors.cyan(`$ ${inert(command)}`))
  return finding ? [line(evidenceOf(finding)), ...commands] : commands
}

function sliceLines(digest: Digest, colors: Colors): string[] {
  const rows = [...digest.moved, ...digest.still].filter((row) => row.runs > 0)
  const shown = rows.slice(0, MOST_SLICES)
  const cells = shown.map((row) => [
    line(sliceName(row).replaceAll('`', '')),
    row.baseline ? `${rate(row.baseline)} →` : '',
    rate(row),
    row.difference ? difference(row.difference) : '',
  ])
  const widths = [0, 1, 2, 3].map((column) => Math.max(0, ...cells.map((row) => row[column]?.length ?? 0)))
  const table = shown.map((row, index) => {
    const padded = (cells[index] ?? []).map((text, column) =>
      column === 0 ? text.padEnd(widths[0] ?? 0) : text.padStart(widths[column] ?? 0),
    )
    const quiet = row.status === 'steady' || row.status === 'not_compared'
    const paint = row.blocks ? colors.red : row.status === 'improved' ? colors.green : colors.yellow
    const status = digest.compared ? (quiet ? colors.dim : paint)(line(sliceStatus(row))) : ''
    return [...padded, status].filter(Boolean).join('  ')
  })
  const [worst] = digest.moved
  const example = worst?.status === 'regressed' ? exampleOf(digest, worst) : undefined
  const why =
    example && digest.regressedCases.length + unexplained(digest).length === 0
      ? checkLines(digest, example, colors)
      : []
  return [...table, ...more(rows.length - shown.length), ...why]
}

/** Someone who runs a few cases, or has no baseline, wants to see failures that the gate has nothing to say about. */
function unexplained({ result, compared, newlyFailing, otherFailures }: Digest): Check[] {
  const wanted = result.job === 'check' && (!compared || result.selection.some(({ rule }) => rule === 'named'))
  return wanted ? [...newlyFailing, ...otherFailures] : []
}

function faults({ cases }: Result): string[] {
  const firstCases = new Map<string, string>()
  for (const { id, fault } of cases) {
    if (fault?.error && !firstCases.has(fault.error.message)) firstCases.set(fault.error.message, id)
  }
  return [...firstCases].map(([message, id]) => `In ${name(id)}: ${message}`)
}

function some<Item>(items: readonly Item[], most: number, render: (item: Item) => string[]): string[] {
  return [...items.slice(0, most).flatMap(render), ...more(items.length - most)]
}

function more(count: number): string[] {
  return count > 0 ? [`… and ${formatCount(count)} more`] : []
}

function line(text: string): string {
  return inert(
    clip(text, 600)
      .replaceAll(/[\s\u0085]+/g, ' ')
      .trim(),
  )
}

function indent(text: string): string {
  return `  ${text}`
}
