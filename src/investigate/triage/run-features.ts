import { asText, canonicalJson } from '../../domain/json.ts'
import type { ToolCall } from '../../domain/reply.ts'
import type { CheckedRun, Run } from '../../domain/run.ts'
import { formatCount } from '../../domain/text.ts'
import type { Redactor } from '../../redaction/redactor.ts'
import { median } from '../../stats/describe.ts'
import { own } from '../verdicts.ts'
import { quoted } from '../phrases.ts'
import type { Features } from './association.ts'
import type { Symptom } from './diagnosis.ts'

const TRANSIENT = /\b(429|50[234]|timed? ?out|rate.?limit|overloaded|unavailable|ECONN\w+|ETIMEDOUT)\b/i

type Quote = (text: string) => string

/** What the runs of one case differ in, apart from what the model chose to say and do. The failing runs come first. */
export function runFeatures(symptom: Symptom, redactor: Redactor): { environment: Features; input: Features } {
  const quote: Quote = (text) => quoted(redactor.text(text), 80)
  const { property, case: testCase } = symptom
  const checked = (run: CheckedRun): Run => (property && own(run.follow_ups, property.id)) ?? run
  const runs = [...symptom.failing, ...symptom.passing].map(checked)
  const isReal = ({ name }: ToolCall): boolean => !Object.hasOwn(testCase.tools, name)
  return {
    environment: new Map([...fingerprints(runs, quote), ...faults(runs, isReal, quote)]),
    input: new Map([...documents(runs, quote), ...results(runs, isReal, quote)]),
  }
}

/** One feature for each value that something takes. */
function* byValue(
  values: (string | undefined)[],
  name: (value: string) => string,
): Iterable<[string, (boolean | undefined)[]]> {
  for (const value of new Set(values)) {
    if (value !== undefined)
      yield [name(value), values.map((other) => (other === undefined ? undefined : other === value))]
  }
}

function fingerprints(runs: Run[], quote: Quote): Features {
  const keys = new Set(runs.flatMap(({ fingerprint }) => Object.keys(fingerprint ?? {})))
  return new Map(
    [...keys].flatMap((key) => {
      // A run that crashed reports no fingerprint, which says nothing of its environment.
      const values = runs.map(({ fingerprint, error }) => own(fingerprint, key) ?? (error ? undefined : 'absent'))
      return [...byValue(values, (value) => `the fingerprint ${quote(key)} is ${quote(value)}`)]
    }),
  )
}

function faults(runs: Run[], isReal: (call: ToolCall) => boolean, quote: Quote): Features {
  const features: Features = new Map()
  features.set(
    'a transient fault was retried',
    runs.map(({ retries }) => Boolean(retries?.length)),
  )
  const isFlaky = (call: ToolCall): boolean => isReal(call) && TRANSIENT.test(asText(call.error))
  const flaky = runs.map(({ tool_calls }) => tool_calls?.filter(isFlaky).map(({ name }) => name))
  for (const name of new Set(flaky.flatMap((names) => names ?? []))) {
    features.set(
      `the tool ${quote(name)} met a transient fault`,
      flaky.map((names) => names?.includes(name)),
    )
  }
  return features
}

function documents(runs: Run[], quote: Quote): Features {
  const features: Features = new Map()
  const ids = runs.map(({ context }) => context?.map(({ id }) => id))
  for (const id of new Set(ids.flatMap((some) => some ?? []))) {
    const has = ids.map((some) => some?.includes(id))
    features.set(`the document ${quote(id)} was retrieved`, has)
    features.set(
      `the document ${quote(id)} was not retrieved`,
      has.map((retrieved) => (retrieved === undefined ? undefined : !retrieved)),
    )
  }
  // Bare strings get their position for an id, so only their text tells them apart.
  const unnamed = runs.map(({ context }) =>
    context?.filter(({ id }, at) => id === String(at + 1)).map(({ text }) => text),
  )
  for (const text of new Set(unnamed.flatMap((some) => some ?? []))) {
    features.set(
      `the document ${quote(text)} was retrieved`,
      unnamed.map((some) => some?.includes(text)),
    )
  }
  const firsts = ids.map((some) => some?.[0])
  for (const [name, has] of byValue(firsts, (id) => `the document ${quote(id)} came first`)) features.set(name, has)

  const sizes = runs.map(({ context }) => context?.reduce((sum, { text }) => sum + text.length, 0))
  const known = sizes.filter((size) => size !== undefined)
  if (known.length === 0) return features
  const usual = Math.floor(median(known))
  return features.set(
    `the documents held over ${formatCount(usual)} characters`,
    sizes.map((size) => (size === undefined ? undefined : size > usual)),
  )
}

/** Only equal calls are compared: other arguments would be the model's doing. */
function results(runs: Run[], isReal: (call: ToolCall) => boolean, quote: Quote): Features {
  const answered = runs.map(({ tool_calls = [] }) => {
    const calls = tool_calls.filter((call) => isReal(call) && call.result !== undefined).toReversed()
    return new Map(calls.map((call) => [`${call.name}(${canonicalJson(call.arguments)})`, canonicalJson(call.result)]))
  })
  const calls = new Set(answered.flatMap((byCall) => [...byCall.keys()]))
  return new Map(
    [...calls].flatMap((call) => {
      const values = answered.map((byCall) => byCall.get(call))
      return [...byValue(values, (result) => `${quote(call)} returned ${quote(result)}`)]
    }),
  )
}
