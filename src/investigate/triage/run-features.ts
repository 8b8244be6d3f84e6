import { asText, canonicalJson } from '../../domain/json.ts'
import { ownValue } from '../../domain/own-value.ts'
import type { ToolCall } from '../../domain/reply.ts'
import type { Document } from '../../domain/request.ts'
import type { CheckedRun, Run } from '../../domain/run.ts'
import { formatCount } from '../../domain/text.ts'
import type { Redactor } from '../../redaction/redactor.ts'
import { median } from '../../stats/describe.ts'
import { quoted } from '../phrases.ts'
import type { Features } from './association.ts'
import type { Symptom } from './diagnosis.ts'
import { documentName } from './document-name.ts'
import { soundsTransient } from './outage.ts'

/** A tool's call may well succeed a moment later after these too. */
const TOOL_FAULT = /\b(?:500|internal server error|unavailable|timed? ?out)\b/i

type Quote = (text: string) => string

/** What the runs of one case differ in, apart from what the model chose to say and do. The failing runs come first. */
export function runFeatures(symptom: Symptom, redactor: Redactor): { environment: Features; input: Features } {
  const quote: Quote = (text) => quoted(redactor.text(text), 80)
  const { property, case: testCase } = symptom
  const checked = (run: CheckedRun): Run => (property && ownValue(run.follow_ups, property.id)) ?? run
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
      const values = runs.map(({ fingerprint, error }) => ownValue(fingerprint, key) ?? (error ? undefined : 'absent'))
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
  const isFlaky = (call: ToolCall): boolean =>
    isReal(call) && (soundsTransient(asText(call.error)) || TOOL_FAULT.test(asText(call.error)))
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
  const contexts = runs.map(({ context }) => context)
  const features: Features = new Map()
  function add(name: string, has: (context: Document[]) => boolean): void {
    features.set(
      name,
      contexts.map((context) => context && has(context)),
    )
  }

  add('no document was retrieved', (context) => context.length === 0)
  const names = contexts.map((context) => context?.map(documentName))
  for (const name of new Set(names.flatMap((some) => some ?? []))) {
    const isIn = (context: Document[]): boolean => context.map(documentName).includes(name)
    add(`the document ${quote(name)} was retrieved`, isIn)
    add(`the document ${quote(name)} was not retrieved`, (context) => !isIn(context))
    // An index that is being rebuilt serves several texts under one id.
    const texts = contexts.map((context) => context?.find(({ id }) => id === name)?.text)
    for (const [feature, has] of byValue(texts, (text) => `the document ${quote(name)} read ${quote(text)}`))
      features.set(feature, has)
  }
  const firsts = names.map((some) => some?.[0])
  for (const [feature, has] of byValue(firsts, (name) => `the document ${quote(name)} came first`))
    features.set(feature, has)

  const sizes = contexts.filter((context) => context !== undefined).map(sizeOf)
  if (sizes.length === 0) return features
  const usual = Math.floor(median(sizes))
  add(`the documents held over ${formatCount(usual)} characters`, (context) => sizeOf(context) > usual)
  add(`the documents held under ${formatCount(usual)} characters`, (context) => sizeOf(context) < usual)
  return features
}

function sizeOf(context: Document[]): number {
  return context.reduce((sum, { text }) => sum + text.length, 0)
}

/** Only equal calls are compared: other arguments would be the model's doing. */
function results(runs: Run[], isReal: (call: ToolCall) => boolean, quote: Quote): Features {
  const answered = runs.map(({ tool_calls = [] }) => {
    const calls = tool_calls.filter((call) => isReal(call) && (call.error ?? call.result) !== undefined).toReversed()
    return new Map(calls.map((call) => [`${call.name}(${canonicalJson(call.arguments)})`, answerTo(call)]))
  })
  const calls = new Set(answered.flatMap((byCall) => [...byCall.keys()]))
  return new Map(
    [...calls].flatMap((call) => {
      const values = answered.map((byCall) => byCall.get(call))
      return [...byValue(values, (result) => `${quote(call)} returned ${quote(result)}`)]
    }),
  )
}

function answerTo({ result, error }: ToolCall): string {
  return canonicalJson(error === undefined ? result : { error })
}
