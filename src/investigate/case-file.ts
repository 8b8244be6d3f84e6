import type { Case } from '../domain/case.ts'
import type { Host } from '../domain/host.ts'
import { isObject, jsonCopy, type JsonObject } from '../domain/json.ts'
import { UsageError } from '../domain/problem.ts'
import type { Suite } from '../domain/suite.ts'
import { yamlText } from '../files/yaml-text.ts'
import type { Redactor } from '../redaction/redactor.ts'
import { deriveCase } from '../suite/derive-case.ts'
import { PROPERTY_LISTS } from '../suite/schema/property-schema.ts'
import type { Failures } from './outcomes.ts'

const MOST_GATE_RUNS = 30
const KEY_ORDER = ['id', 'intent', 'slices', 'on_regression', 'input', 'turns', 'expected', 'context', 'tools']
/** These name things in the suite and on the disk, so a stand-in would break them. */
const NOT_REDACTED = ['id', 'slices', 'paths', 'target', 'setup', 'teardown']

/** The case that this data makes, or `undefined` if the suite would refuse it. */
export async function caseFrom(suite: Suite, written: JsonObject, host: Host): Promise<Case | undefined> {
  try {
    return await deriveCase(suite, written, host)
  } catch (error) {
    if (error instanceof UsageError) return undefined
    throw error
  }
}

/**
 * A case's data to experiment on. Documents keep their ids wherever they move to. Of the case's own properties, only
 * these stay, and those that replace one of the suite's: the others were written for the input as it was.
 */
export function draftOf(testCase: Case, suite: Suite, propertyIds: string[]): JsonObject {
  const { $schema: _, ...draft } = testCase.written
  if (testCase.context) draft.context = testCase.context
  const kept = new Set([...propertyIds, ...(suite.properties ?? []).map(({ id }) => id)])
  for (const list of PROPERTY_LISTS) {
    const properties = [draft[list] ?? []].flat().filter((one) => isObject(one) && kept.has(one.id as string))
    if (properties.length > 0) draft[list] = properties
    else delete draft[list]
  }
  return draft
}

export function redactedCase(written: JsonObject, redactor: Redactor): JsonObject {
  return Object.fromEntries(
    Object.entries(written).map(([key, value]) => [key, NOT_REDACTED.includes(key) ? value : redactor.value(value)]),
  )
}

/** Adds a key to the case's `metadata`, and keeps what is there. */
export function withMetadata(written: JsonObject, key: string, value: object): JsonObject {
  const { metadata = {} } = written
  const earlier = isObject(metadata) ? metadata : { note: metadata }
  return { ...written, metadata: { ...earlier, [key]: jsonCopy<JsonObject>(value) } }
}

/** A case file: one YAML document for each case, under its comment. */
export function caseFileText(cases: { written: JsonObject; comment: string[] }[]): string {
  const documents = cases.map(({ written, comment }) => {
    const ordered = Object.entries(written).toSorted(([a], [b]) => rankOf(a) - rankOf(b))
    const lines = comment.map((line) => `# ${line.replaceAll(/[\p{C}\u2028\u2029]/gu, ' ')}\n`)
    return lines.join('') + yamlText(Object.fromEntries(ordered))
  })
  return documents.join('---\n')
}

/** The keys that a reader looks for come first, and `metadata` last. */
function rankOf(key: string): number {
  if (KEY_ORDER.includes(key)) return KEY_ORDER.indexOf(key)
  return KEY_ORDER.length + Number(key === 'metadata')
}

/** The case with enough runs for the gate to see a failure of this rate 95 times in 100, if it has too few. */
export function withRunsFor(written: JsonObject, { failed, runs }: Failures, usualRuns: number): JsonObject {
  const needed =
    failed === 0 || failed === runs
      ? 1
      : Math.min(MOST_GATE_RUNS, Math.ceil(Math.log(0.05) / Math.log1p(-failed / runs)))
  if (needed <= usualRuns) return written
  return {
    ...written,
    sampling_policy: { ...(isObject(written.sampling_policy) ? written.sampling_policy : {}), runs: needed },
  }
}
