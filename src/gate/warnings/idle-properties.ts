import { isObject, type Json } from '../../domain/json.ts'
import type { Notice } from '../../domain/notice.ts'
import type { Property } from '../../domain/property.ts'
import type { RunRecord } from '../../domain/run.ts'
import { code, listNames } from '../../domain/text.ts'
import type { Comparison } from '../comparison.ts'
import { completedRuns } from '../outcomes.ts'
import type { Standing } from '../standing.ts'

const MOST_NAMED = 5

/**
 * Properties that no run could have failed: they hold whatever the reply is, or what they constrain never happened.
 * One that also applies to a case that was not selected may have work to do there, and is passed over.
 */
export function idleProperties({ suite, comparisons }: Standing): Notice[] {
  const selected = new Set(comparisons.map(({ tally }) => tally.case.id))
  const atWork = new Set(suite.cases.flatMap((one) => (selected.has(one.id) ? [] : one.properties.map(({ id }) => id))))
  const idle = new Map<string, string>()
  for (const comparison of comparisons) {
    for (const property of comparison.tally.case.properties) {
      if (atWork.has(property.id)) continue
      const why = whyIdle(property, comparison)
      if (why) idle.set(property.id, why)
      else atWork.add(property.id)
    }
  }

  const named = [...idle].filter(([id]) => !atWork.has(id)).map(([id, why]) => `${code(id)} (${why})`)
  if (named.length === 0) return []
  const more = named.length > MOST_NAMED ? ` and ${named.length - MOST_NAMED} more` : ''
  return [
    {
      kind: 'could_not_fail',
      message: `No run could have failed ${named.slice(0, MOST_NAMED).join(', ')}${more}.`,
      remedy: 'Add a case that puts such a property to the test, or mend its options.',
    },
  ]
}

function whyIdle(property: Property, { tally, pooled }: Comparison): string | undefined {
  const runs = completedRuns(tally.runs)
  if (property.forbidden || property.change || runs.length === 0) return undefined
  if (runs.some(({ outcomes }) => outcomes[property.id] === 'fail' || outcomes[property.id] === 'error'))
    return undefined
  if (property.oracle === 'consistent' && runs.length === 1) return 'it had only one run to compare'
  if (acceptsAnything(property)) return 'it accepts any reply'
  return neverCalled(property, [...runs, ...completedRuns(pooled?.runs ?? [])])
}

function acceptsAnything({ oracle, options }: Property): boolean {
  if (oracle === 'expr') return typeof options.expr === 'string' && /^\s*true\s*$|\|\|\s*true\s*$/.test(options.expr)
  // With a path, or as JSON, a reply can still fail by lacking the field or by not parsing.
  if (options.path !== undefined && options.path !== 'output') return false
  if (oracle === 'contains') return options.value === ''
  return (
    oracle === 'regex' && typeof options.pattern === 'string' && /^(\^|\$|\.\*|\^\.\*|\.\*\$)?$/.test(options.pattern)
  )
}

/** A limit on calls is at work even when there are none; a rule about the calls of one tool is not. */
function neverCalled({ oracle, options }: Property, runs: readonly RunRecord[]): string | undefined {
  if (oracle !== 'tool_order' && oracle !== 'tool_args') return undefined
  const tools = namesIn(oracle === 'tool_order' ? options.then : options.tool)
  if (!tools || runs.some(({ route }) => !route)) return undefined
  const isConstrained = (name: string): boolean => tools.length === 0 || tools.includes(name)
  if (runs.some(({ route }) => route!.some(isConstrained))) return undefined
  return tools.length === 0 ? 'no tool was called' : `no run called ${listNames(tools)}`
}

/** Undefined if they cannot be told from the options alone, as with a template. */
function namesIn(option: Json | undefined): string[] | undefined {
  const names = option === undefined ? [] : Array.isArray(option) ? option : [option]
  if (isObject(option)) return undefined
  return names.every((name): name is string => typeof name === 'string' && !name.includes('{{')) ? names : undefined
}
