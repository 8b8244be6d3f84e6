import type { VNode } from 'preact'
import type { CaseReplies, ComparedSide, SideComparison } from '../../domain/comparison.ts'
import { clip } from '../../domain/text.ts'
import { isWhole } from '../../gate/contest.ts'
import { comparisonSentences, comparisonTable, methodSentence } from '../comparison.ts'
import { dollars, duration, fraction, percent } from '../words/figures.ts'
import { documentOf } from './document.tsx'
import { Section, Sentences, Table } from './elements.tsx'

const HEIGHT = 260
const AXES = [
  { metric: 'cost_usd', title: 'Quality against cost', show: dollars },
  { metric: 'latency_ms', title: 'Quality against latency', show: duration },
]

/** `comparison.html`. */
export function comparisonPage(comparison: SideComparison, replies: CaseReplies[]): string {
  const { sides } = comparison
  const title = sides.map(({ name }) => name).join(' · ')
  const axis = AXES.find(({ metric }) => sides.every(({ metrics }) => metrics[metric]))
  const answered = replies.filter((row) => row.sides.some(({ reply }) => reply?.output ?? reply?.error))
  return documentOf(
    `${title} · Passband`,
    <main>
      <h1>{title}</h1>
      <Section id="sides" title="Comparison" note={methodSentence(comparison)}>
        <Sentences texts={comparisonSentences(comparison)} />
        <Table {...comparisonTable(comparison)} />
      </Section>
      {axis && (
        <Section
          id="tradeoff"
          title={axis.title}
          note="Each side's pass rate, with its 95% interval, by the mean of a run."
        >
          <Tradeoff sides={sides} {...axis} />
        </Section>
      )}
      {answered.length > 0 && (
        <Section
          id="replies"
          title="Replies"
          note="A typical reply of each side. The cases that differ most come first."
        >
          {answered.map((row) => (
            <Replies row={row} sides={sides} />
          ))}
        </Section>
      )}
    </main>,
  )
}

function Tradeoff({ sides, metric, show }: { sides: ComparedSide[] } & (typeof AXES)[number]): VNode {
  const most = Math.max(...sides.map(({ metrics }) => metrics[metric]!.value)) * 1.25 || 1
  const x = (value: number): string => `${(8 + (value / most) * 88).toFixed(1)}%`
  const y = (share: number): number => 10 + (1 - share) * (HEIGHT - 40)
  const quarters = [0, 0.25, 0.5, 0.75, 1]
  return (
    <div class="card">
      <svg height={HEIGHT} role="img" aria-label={`Pass rate by ${metric}`}>
        {quarters.map((share) => (
          <>
            <line class="grid" x1={x(0)} x2={x(most)} y1={y(share)} y2={y(share)} />
            <text x="0" y={y(share) + 4}>
              {percent(share)}
            </text>
            <text x={x(share * most)} y={HEIGHT - 8} text-anchor="middle">
              {show(share * most)}
            </text>
          </>
        ))}
        {sides.map(({ name, slices, metrics }) => {
          const row = slices.find(isWhole)
          const at = x(metrics[metric]!.value)
          return (
            row?.interval && (
              <>
                <g class={`after is-${row.status}`}>
                  <line x1={at} x2={at} y1={y(row.interval[0])} y2={y(row.interval[1])} />
                  <circle cx={at} cy={y(row.rate!)} r="4" />
                </g>
                <text x={at} dx="9" y={y(row.rate!) + 4}>
                  {clip(name, 30)}
                </text>
              </>
            )
          )
        })}
      </svg>
    </div>
  )
}

function Replies({ row, sides }: { row: CaseReplies; sides: ComparedSide[] }): VNode {
  return (
    <article class="card">
      <h3>{row.case_id}</h3>
      {row.input && <pre>{row.input}</pre>}
      <div class="side-by-side many">
        {row.sides.map(({ reply, ...counts }, index) => (
          <div class="part">
            <h4>{`${sides[index]!.name}: ${fraction(counts)} passed`}</h4>
            <pre>{reply?.error?.message ?? reply?.output ?? '(no reply)'}</pre>
            {Boolean(reply?.tool_calls?.length) && (
              <small>Tools: {reply!.tool_calls!.map(({ name }) => name).join(' → ')}</small>
            )}
          </div>
        ))}
      </div>
    </article>
  )
}
