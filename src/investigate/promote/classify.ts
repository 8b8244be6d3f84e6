import { asText } from '../../domain/json.ts'
import type { Property } from '../../domain/property.ts'
import { factKeys } from '../../facts/same-facts.ts'
import { oracleNamed } from '../../oracles/list.ts'
import { optionsOf } from '../options-of.ts'
import type { Offender } from './screen-traces.ts'

export type FailureClass = 'grounding' | 'routing' | 'retrieval' | 'policy' | 'format' | 'picked'

const ROUTING_FIELD = /\b(?:route|intent|category|label|queue|agent|team|topic|department|handoff)s?\b/i

/** The layer in which a failure lies, from what the property is about and what the run had to go on. */
export function classify(property: Property, offender: Offender): FailureClass {
  const { oracle, forbidden, options } = property
  const { layer } = oracleNamed(oracle)!
  if (layer === 'retrieval') return layer
  if (forbidden) return options.rubric === 'contradicts' ? 'grounding' : 'policy'
  if (layer && layer !== 'value') return layer

  const read = asText(options.path ?? options.expr ?? '')
  if (/^(?:size\()?context\b/.test(read)) return 'retrieval'
  if (ROUTING_FIELD.test(read)) return 'routing'
  if (layer === 'value') return wasNeverRetrieved(property, offender) ? 'retrieval' : 'grounding'
  return /ground|support|faithful|contradict/i.test(asText(options.rubric ?? options.question ?? ''))
    ? 'grounding'
    : 'policy'
}

/** A reply cannot state a fact that neither the documents that it retrieved nor its tools held. */
function wasNeverRetrieved(property: Property, { case: testCase, trace: { run } }: Offender): boolean {
  const sought = factKeys(asText(optionsOf(testCase, property).options.value))
  if (!run.context || testCase.context || sought.length === 0) return false
  const sources = [
    ...run.context.map(({ text }) => text),
    ...(run.tool_calls ?? []).map(({ result }) => asText(result)),
  ].join('\n')
  const numbers = new Set(sources.match(/\d+/g))
  const stated = new Set(factKeys(sources))
  return sought.some((fact) => !stated.has(fact) && !numbers.has(/\d+/.exec(fact)?.[0] ?? ''))
}
