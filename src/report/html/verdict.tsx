import type { VNode } from 'preact'
import { LIMITS } from '../../domain/limits.ts'
import { formatCount, plural } from '../../domain/text.ts'
import type { Digest } from '../digest.ts'
import { adviceOf } from '../words/advice.ts'
import { caveatsOf } from '../words/caveats.ts'
import { cost, day, duration, fraction, percent, rate } from '../words/figures.ts'
import { headlineOf } from '../words/headline.ts'
import { jobFacts } from '../words/job-facts.ts'
import { Marked } from './elements.tsx'

export function Verdict({ digest }: { digest: Digest }): VNode {
  const { result } = digest
  const { tone, verdict, cause } = headlineOf(digest)
  const step = adviceOf(digest)
  return (
    <header class={`verdict is-${tone}`}>
      <h1>
        <span>{verdict}:</span> {cause}
      </h1>
      <p class="muted">
        <Marked text={[...jobFacts(result), `seed ${result.seed}`, day(result.created_at)].join(' · ')} />
      </p>
      {step && (
        <p>
          <Marked text={step} />
        </p>
      )}
      {caveatsOf(digest).map((caveat) => (
        <p class="caveat">
          <Marked text={caveat} />
        </p>
      ))}
      <dl class="tiles">
        {tiles(digest).map(([label, value, note]) => (
          <div>
            <dt>{label}</dt>
            <dd>
              <b>{value}</b> <small>{note}</small>
            </dd>
          </div>
        ))}
      </dl>
    </header>
  )
}

function tiles({ result, whole }: Digest): [label: string, value: string, note: string][] {
  const { spent } = result
  const blocking = result.violations.filter((violation) => violation.blocks).length
  const before = whole?.baseline ? `, from ${rate(whole.baseline)}` : ''
  const unenforced = new Set(result.properties.filter((row) => !row.enforced).map((row) => row.id))
  const clean = result.cases.reduce((sum, { runs, properties }) => {
    const enforced = Object.entries(properties).flatMap(([id, { outcomes }]) => (unenforced.has(id) ? [] : outcomes))
    const holds = (run: number): boolean =>
      enforced.every((letters) => !/[fe]/.test(letters[letters.length === 1 ? 0 : run] ?? ''))
    return sum + Array.from({ length: Math.min(runs, LIMITS.runsPerCase) }, (_, run) => run).filter(holds).length
  }, 0)
  const share = whole?.rate ?? undefined
  return [
    ['Violations', formatCount(result.violations.length), `${formatCount(blocking)} blocking`],
    result.violations.length > 0
      ? [
          'Runs that held everything',
          percent(clean / result.runs),
          `${fraction({ passed: clean, runs: result.runs })}, invariants included`,
        ]
      : [
          'Pass rate',
          share === undefined ? 'none' : percent(share),
          whole?.runs ? `${fraction(whole)}${before}` : 'no rated runs',
        ],
    ['Runs', formatCount(result.runs), `${plural(result.errors, 'error')}, in ${duration(result.duration_ms)}`],
    [
      'Cost',
      (spent.cost_usd ?? spent.known_cost_usd) === undefined ? 'unknown' : cost(spent.cost_usd, spent.known_cost_usd),
      spent.tokens === null ? plural(spent.calls, 'call') : plural(spent.tokens, 'token'),
    ],
  ]
}
