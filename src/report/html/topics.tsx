import type { VNode } from 'preact'
import type { Notice } from '../../domain/notice.ts'
import { formatCount } from '../../domain/text.ts'
import type { Digest } from '../digest.ts'
import { blameEnding, causeInWords } from '../words/blame.ts'
import { deliberateChanges, otherReasons, otherWarnings, sentenceOf, variationHint } from '../words/caveats.ts'
import { day, name, percent } from '../words/figures.ts'
import { poolSentences } from '../words/pool.ts'
import { floorCells, passK, recheckSentence } from '../words/rates.ts'
import { selectionCells } from '../words/selection.ts'
import { metricSentence } from '../words/shifts.ts'
import { environmentChange, failedRuns, promptChange } from '../words/violations.ts'
import { CaseGrid, SamplePairs } from './cases.tsx'
import { LeftOut, Marked, Sentences, Table } from './elements.tsx'
import { IntervalPlot } from './interval-plot.tsx'
import { ShiftCharts } from './shift-charts.tsx'
import { TrendCharts } from './trend-charts.tsx'
import type { ViewerData } from './viewer/data.ts'
import { Violations } from './violations.tsx'

/** A section of the page. One with a `short` title is linked from the bar at the top. */
export interface Topic {
  id: string
  title: string
  short?: string
  note?: string
  content: VNode | false
}

const MOST_NOTICES = 50

/** The sections that have something to show, in order. */
export function topicsOf(digest: Digest, data: ViewerData, leftOut: string): Topic[] {
  const cases = { id: 'cases', title: 'Cases', short: 'Cases', note: leftOut, content: <CaseGrid data={data} /> }
  return [...causes(digest), cases, ...movements(digest), ...background(digest)].filter(({ content }) => content)
}

function causes(digest: Digest): Topic[] {
  const { result } = digest
  const earlier = (result.earlier_violations ?? []).map(
    (row) => `Attempt ${row.attempt}: ${name(row.property)} in ${name(row.case_id)} ${failedRuns(row)}`,
  )
  const floors = result.floors.toSorted((a, b) => Number(b.missed) - Number(a.missed))
  const { blame } = result
  const blamed = (blame?.causes ?? [])
    .map(causeInWords)
    .map(({ place, effect, diff }) => ({ kind: '', message: `${place}: ${effect}`, detail: diff }))
  return [
    {
      id: 'cause',
      title: 'The cause',
      short: 'Cause',
      note: blame && blameEnding(blame),
      content: blame !== undefined && <>{notices(blamed)}</>,
    },
    {
      id: 'violations',
      title: 'Invariant violations',
      short: 'Violations',
      content: digest.groups.length > 0 && <Violations digest={digest} />,
    },
    { id: 'attempts', title: 'Earlier attempts at this commit', content: sentences(earlier) },
    { id: 'errors', title: 'Errors', short: 'Errors', content: notices(otherReasons(result)) },
    {
      id: 'slices',
      title: 'Slices',
      short: 'Slices',
      note: `Pass rates with their 95% intervals. ${passK(result)}`,
      content: result.slices.some((row) => row.runs > 0) && <Slices digest={digest} />,
    },
    { id: 'change', title: 'This change', content: sentences(deliberateChanges(digest)) },
    {
      id: 'prompts',
      title: 'What the model is told has changed',
      content: notices(
        (result.prompt_changes ?? [])
          .map(promptChange)
          .map(({ title, diff }) => ({ kind: '', message: title, detail: diff })),
      ),
    },
    { id: 'metrics', title: 'Metrics', content: sentences(digest.movedMetrics.map(metricSentence)) },
    { id: 'recheck', title: 'Recheck', content: sentences((result.recheck ?? []).map(recheckSentence)) },
    {
      id: 'floors',
      title: 'Floors',
      content: table(
        ['Where', 'Floor', 'Measured', 'Missed by chance', 'Outcome'],
        floors.map((floor) => [...floorCells(floor), floor.missed ? 'missed' : 'met']),
      ),
    },
  ]
}

function movements({ result }: Digest): Topic[] {
  const { shifts, trend, before_after: pairs } = result
  const erosion = result.pool?.erosion ?? []
  return [
    {
      id: 'shifts',
      title: 'Distribution shifts',
      short: 'Shifts',
      note: 'These do not block. Grey is the baseline, and blue is this job.',
      content: shifts.length > 0 && <ShiftCharts shifts={shifts} />,
    },
    {
      id: 'samples',
      title: 'Before and after',
      short: 'Samples',
      note: variationHint(result),
      content: pairs.length > 0 && <SamplePairs pairs={pairs} />,
    },
    {
      id: 'pool',
      title: 'The baseline',
      note: poolSentences(result).join(' '),
      content: result.pool !== undefined && (
        <>{erosion.length > 0 && <IntervalPlot rows={erosion} labels={['Anchor', 'Pool']} />}</>
      ),
    },
    {
      id: 'trend',
      title: "The baseline's trend",
      short: 'Trend',
      note: `The pool's pass rate after each baseline job, up to ${day(trend.at(-1)?.created_at ?? '')}.`,
      content: trend.some((point) => Object.keys(point.rates).length > 0) && <TrendCharts trend={trend} />,
    },
  ]
}

function background({ result }: Digest): Topic[] {
  const changes = result.suite_changes.toSorted((a, b) => Number(b.weakens) - Number(a.weakens))
  const optional = (share?: number): string => (share === undefined ? '' : percent(share))
  const chances = result.properties.some((row) => row.false_block_chance !== undefined)
  const properties = result.properties.map((row) => [
    name(row.id),
    row.oracle,
    row.enforced ? row.severity : 'not enforced',
    `${formatCount(row.failed)}/${formatCount(row.runs)}`,
    formatCount(row.errors),
    optional(row.upper_bound),
    ...(chances ? [optional(row.false_block_chance)] : []),
  ])
  const header = ['Property', 'Oracle', 'Severity', 'Failed', 'Not checked', 'Violation rate at most (95%)']
  return [
    {
      id: 'suite-changes',
      title: 'Changes to the suite',
      content: sentences(changes.map((change) => `${change.weakens ? '⚠️ ' : ''}${change.message}`)),
    },
    {
      id: 'environment',
      title: 'Changes in the environment',
      content: sentences(result.environment_changes.map(environmentChange)),
    },
    { id: 'warnings', title: 'Warnings', short: 'Warnings', content: notices(otherWarnings(result)) },
    {
      id: 'properties',
      title: 'Properties',
      short: 'Properties',
      content: table(chances ? [...header, 'Would block an unchanged pull request'] : header, properties),
    },
    {
      id: 'selection',
      title: 'What ran, and why',
      content: table(['Changed path', 'Rule', 'Selected'], result.selection.map(selectionCells)),
    },
  ]
}

function Slices({ digest }: { digest: Digest }): VNode {
  const first = [...digest.moved, ...digest.still]
  const shown = new Set(first)
  const others = digest.result.slices.filter((row) => !shown.has(row))
  return (
    <>
      <IntervalPlot rows={first} labels={['Baseline', 'Now']} />
      {others.length > 0 && (
        <details>
          <summary>Every other row, property by property</summary>
          <IntervalPlot rows={others} labels={['Baseline', 'Now']} />
        </details>
      )}
    </>
  )
}

function sentences(texts: string[]): VNode | false {
  return texts.length > 0 && <Sentences texts={texts} />
}

function table(header: string[], rows: string[][]): VNode | false {
  return rows.length > 0 && <Table header={header} rows={rows} />
}

function notices(list: readonly Notice[]): VNode | false {
  if (list.length === 0) return false
  return (
    <div class="card">
      {list.slice(0, MOST_NOTICES).map((notice) => (
        <div class="item">
          <Marked text={sentenceOf(notice)} />
          {notice.detail && <pre>{notice.detail}</pre>}
        </div>
      ))}
      <LeftOut count={list.length - MOST_NOTICES} />
    </div>
  )
}
