import type { Case } from '../../domain/case.ts'
import { asText, isObject, type Json, type JsonObject } from '../../domain/json.ts'
import { type Place, type Problem, UsageError } from '../../domain/problem.ts'
import type { Run } from '../../domain/run.ts'
import type { Suite } from '../../domain/suite.ts'
import { clip, code } from '../../domain/text.ts'
import { readRecords } from '../../files/read-records.ts'
import { unknownName } from '../../files/unknown-name.ts'
import { readRun } from '../../targets/read-run.ts'
import type { Subject } from './find-property.ts'

export type Label = 'pass' | 'fail'

/** A reply, with the outcome that the property should have on it. */
export interface Labelled {
  label: Label
  place: Place
  /** What the file calls it, and the group that it counts in. */
  id?: string
  kind?: string
  /** It has the one property that is measured. */
  case: Case
  /** One, unless the oracle looks at all runs of a case. */
  runs: Run[]
  /** For a relation: the run before the change. */
  original?: Run
  /** For a comparison with the baseline: its reply. */
  baseline?: string
}

const MOST_PROBLEMS = 20
const EXAMPLE = 'Try: {"input": "…", "output": "…", "label": "pass"}'

/** Throws a `UsageError` with the lines that are unusable. */
export async function readLabels(file: string, subject: Subject, suite: Suite): Promise<Labelled[]> {
  const cases = new Map(suite.cases.map((testCase) => [testCase.id, testCase]))
  const items: Labelled[] = []
  const problems: Problem[] = []
  for await (const { value, place } of readRecords(file, { keyColumn: 'label' })) {
    try {
      items.push(itemOf(value, place, subject, cases))
    } catch (error) {
      if (!(error instanceof UsageError)) throw error
      problems.push(...error.problems.map((problem) => ({ ...problem, place })))
      if (problems.length >= MOST_PROBLEMS) break
    }
  }
  if (problems.length > 0) throw new UsageError(problems)
  if (items.length === 0) throw new UsageError({ place: { file }, message: 'There are no labels.', remedy: EXAMPLE })
  return items
}

function itemOf(line: JsonObject, place: Place, subject: Subject, cases: Map<string, Case>): Labelled {
  const { property } = subject
  const label = labelOf(line.label)
  const testCase = caseOf(line, subject, cases)
  const replies = property.scope === 'case' && Array.isArray(line.runs) ? line.runs : [line]
  if (replies.length === 0) refuse('`runs` is empty.', 'List the replies of the runs.')
  if (property.change && line.original === undefined) {
    refuse(`${code(property.id)} is a relation, and this line has no \`original\`.`, 'Add the reply before the change.')
  }
  if (property.options.against === 'baseline' && line.baseline === undefined) {
    refuse(`${code(property.id)} compares two replies, and this line has no \`baseline\`.`, 'Add the other reply.')
  }
  return {
    label,
    place,
    id: optionalText(line.id),
    kind: optionalText(line.kind),
    case: testCase,
    runs: replies.map((reply, at) => runOf(reply, testCase, at + 1)),
    original: property.change && runOf(line.original!, testCase, 1),
    baseline: optionalText(line.baseline),
  }
}

function labelOf(value: Json | undefined): Label {
  const word = asText(value).trim().toLowerCase()
  if (word === 'pass' || word === 'fail') return word
  const found = value === undefined ? 'This line has no `label`' : `The label is ${code(clip(asText(value), 40))}`
  return refuse(`${found}. It must be \`pass\` or \`fail\`: whether the property holds on this reply.`, EXAMPLE)
}

/** A line of `runs.jsonl` names its case, which then gives what the line lacks. */
function caseOf(line: JsonObject, subject: Subject, cases: Map<string, Case>): Case {
  const id = optionalText(line.case_id)
  const named = id === undefined ? undefined : cases.get(id)
  if (id !== undefined && !named && line.input === undefined)
    throw new UsageError(unknownName('case', id, cases.keys()))
  const lender = named ?? (subject.lendsData ? subject.case : undefined)
  const base = lender ?? subject.case
  return {
    ...base,
    properties: [subject.property],
    input: line.input === undefined ? lender?.input : line.input,
    turns: line.input === undefined ? lender?.turns : undefined,
    expected: line.expected === undefined ? lender?.expected : line.expected,
    context: lender?.context,
    environment: isObject(line.environment) ? { ...base.environment, ...line.environment } : base.environment,
  }
}

const REPLY_KEYS = ['output', 'messages', 'tool_calls', 'turns', 'state', 'events', 'context', 'usage', 'latency_ms']

function runOf(reply: Json, { id }: Case, run: number): Run {
  const line = isObject(reply) ? reply : { output: reply }
  if (!REPLY_KEYS.some((key) => key in line) && !('http_status' in line)) refuse('This line holds no reply.', EXAMPLE)
  const read = readRun(line, { case_id: id, run }, 'reply')
  if (read.error) refuse(`This is no reply to check: ${read.error.message}`, 'Mend the line, or remove it.')
  return read
}

function optionalText(value: Json | undefined): string | undefined {
  return value === undefined || value === null ? undefined : asText(value)
}

function refuse(message: string, remedy: string): never {
  throw new UsageError({ message, remedy })
}
