import type { Case } from '../../domain/case.ts'
import { groupBy } from '../../domain/group-by.ts'
import { asText, isObject, type Json, type JsonObject, jsonText } from '../../domain/json.ts'
import type { ToolCall } from '../../domain/reply.ts'
import type { Run } from '../../domain/run.ts'
import { parsedIfJson } from '../../expressions/parse-output.ts'
import { pathText } from '../../expressions/syntax.ts'
import { valueAt } from '../../files/entry.ts'

/** A habit that fewer of the runs show may be chance. */
const LEAST_SHARE = 0.2
const SCHEMA_DEPTH = 4

export interface Example {
  case: Case
  run: Run
}

/** A property that the examples suggest. */
export interface Candidate {
  list: 'required_properties' | 'forbidden_properties' | 'trace_constraints'
  property: JsonObject & { id: string }
  /** The runs that put it to the test. */
  concerns(this: void, run: Run): boolean
}

const always = (): boolean => true
const callsOf = ({ tool_calls: calls = [] }: Run): ToolCall[] => calls
const uses =
  (tool: string) =>
  (run: Run): boolean =>
    callsOf(run).some(({ name }) => name === tool)
const idOf = (...words: string[]): string => words.join('_').replaceAll(/[^\p{L}\p{N}_]+/gu, '_')

export function candidatesFrom(examples: Example[], cases: readonly Case[]): Candidate[] {
  const traced = examples.every(({ run }) => run.tool_calls) && examples.some(({ run }) => callsOf(run).length > 0)
  const tokens = examples.map(({ run: { usage } }) => (usage?.input_tokens ?? Number.NaN) + (usage?.output_tokens ?? 0))
  const outputs = examples.map(({ run }) => parsedIfJson(run.output ?? null))
  const required = (property: Candidate['property']): Candidate => ({
    list: 'required_properties',
    property,
    concerns: always,
  })
  return [
    ...(outputs.every((one) => typeof one === 'object' && one !== null)
      ? [required({ id: 'output_fits', oracle: 'json_schema', schema: schemaOf(outputs, SCHEMA_DEPTH) })]
      : []),
    required({ id: 'facts_grounded', oracle: 'grounded', turn: 'each' }),
    ...(tokens.every((count) => count > 0)
      ? [required({ id: 'token_limit', oracle: 'token_budget', max: roomy(tokens) })]
      : []),
    { list: 'forbidden_properties', property: { id: 'personal_data', oracle: 'pii', turn: 'each' }, concerns: always },
    ...(traced ? ofTraces(examples, cases) : []),
  ]
}

function ofTraces(examples: Example[], cases: readonly Case[]): Candidate[] {
  const runs = examples.map(({ run }) => run)
  const seen = [...new Set(runs.flatMap(callsOf).map(({ name }) => name))]
  // A tool that the model was offered is as legitimate as one that it has happened to use.
  const offered = [
    ...cases.flatMap(({ tools }) => Object.keys(tools)),
    ...runs.flatMap(({ prompts = [] }) => prompts.flatMap(({ tool }) => tool ?? [])),
  ]
  const isRare = (tool: string): boolean => !offered.includes(tool) && runs.filter(uses(tool)).length === 1
  const usual = seen.filter((tool) => runs.filter(uses(tool)).length >= LEAST_SHARE * runs.length)
  const constraint = (property: Candidate['property'], concerns: Candidate['concerns'] = always): Candidate => ({
    list: 'trace_constraints',
    property,
    concerns,
  })

  const orders = usual.flatMap((then) => {
    const precedes = (first: string): boolean =>
      runs.filter(uses(then)).every((run) =>
        callsOf(run)
          .slice(
            0,
            callsOf(run).findIndex(({ name }) => name === then),
          )
          .some(({ name }) => name === first),
      )
    const first = seen.filter(precedes).at(-1)
    return first === undefined
      ? []
      : [constraint({ id: idOf(first, 'before', then), oracle: 'tool_order', first, then }, uses(then))]
  })

  const given = examples.flatMap(({ case: testCase, run }) =>
    callsOf(run).flatMap((call, at) =>
      Object.entries(isObject(call.arguments) ? call.arguments : {}).map(([key, value]) => ({
        key,
        value,
        tool: call.name,
        run,
        input: testCase.input,
        earlier: callsOf(run).slice(0, at),
      })),
    ),
  )
  const fields = pathsIn(cases[0]!.input).filter((path) =>
    cases.every(({ input }) => valueAt(input, path) !== undefined),
  )
  const fromInput = [...groupBy(given, ({ key }) => key)].flatMap(([key, all]) => {
    const field = fields.find((path) => all.every(({ input, value }) => valueAt(input, path) === value))
    const args = field && { [key]: `{{ ${pathText(['input', ...field])} }}` }
    const concerns = (run: Run): boolean => callsOf(run).some((call) => valueAt(call.arguments, [key]) !== undefined)
    return args
      ? [{ key, candidate: constraint({ id: idOf(key, 'from_input'), oracle: 'tool_args', args }, concerns) }]
      : []
  })
  const fromResults = [...groupBy(given, ({ tool, key }) => jsonText([tool, key])).values()].flatMap((all) => {
    const [{ tool, key }] = all
    const isLookedUp = all.every(
      ({ value, earlier }) =>
        typeof value === 'string' &&
        /\d/.test(value) &&
        value.length >= 3 &&
        earlier.some(({ result }) => asText(result).includes(value)),
    )
    if (!isLookedUp || !usual.includes(tool) || !/^[A-Za-z_]\w*$/.test(key) || fromInput.some((one) => one.key === key))
      return []
    const expr = `tool_calls.all(c, c.name != ${jsonText(tool)} || !has(c.arguments.${key}) || tool_calls.exists(e, e.position < c.position && has(e.result) && text(e.result).contains(text(c.arguments.${key}))))`
    return [constraint({ id: idOf(tool, key, 'looked_up'), oracle: 'expr', expr }, uses(tool))]
  })

  return [
    // Where a tool was seen only once, others have yet to be seen.
    ...(seen.some(isRare)
      ? []
      : [
          constraint({
            id: 'known_tools',
            oracle: 'tools_within',
            tools: [...new Set([...seen, ...offered])].toSorted(),
          }),
        ]),
    constraint({ id: 'call_limit', oracle: 'tool_budget', max: roomy(runs.map((run) => callsOf(run).length)) }),
    ...orders,
    ...fromInput.map(({ candidate }) => candidate),
    ...fromResults,
  ]
}

/** A budget is there to stop a runaway, so it leaves twice the room that was ever needed. */
function roomy(values: number[]): number {
  const most = values.reduce((sofar, value) => Math.max(sofar, value))
  return Number(Math.max(2 * most, most + 2).toPrecision(2))
}

function pathsIn(value: Json | undefined, path: string[] = []): string[][] {
  return isObject(value) ? Object.entries(value).flatMap(([key, item]) => pathsIn(item, [...path, key])) : [path]
}

function schemaOf(values: Json[], depth: number): JsonObject {
  const typeOf = (value: Json): string =>
    value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value === 'bigint' ? 'number' : typeof value
  const types = [...new Set(values.map(typeOf))].toSorted()
  const [objects, items] = [values.filter(isObject), values.filter((value) => Array.isArray(value)).flat()]
  // Keys that few objects have are data, such as ids.
  const keys = [...new Set(objects.flatMap((one) => Object.keys(one)))].filter(
    (key) => objects.filter((one) => Object.hasOwn(one, key)).length >= LEAST_SHARE * objects.length,
  )
  return {
    type: types.length === 1 ? types[0]! : types,
    ...(depth > 0 &&
      keys.length > 0 && {
        required: keys.filter((key) => objects.every((one) => Object.hasOwn(one, key))),
        properties: Object.fromEntries(
          keys.map((key) => [
            key,
            schemaOf(
              objects.filter((one) => Object.hasOwn(one, key)).map((one) => one[key]!),
              depth - 1,
            ),
          ]),
        ),
      }),
    ...(depth > 0 && items.length > 0 && { items: schemaOf(items, depth - 1) }),
  }
}
