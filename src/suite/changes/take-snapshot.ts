import path from 'node:path'
import type { Case } from '../../domain/case.ts'
import { hashOf } from '../../domain/hash.ts'
import { type Json, type JsonObject, jsonText } from '../../domain/json.ts'
import { mapStrings } from '../../domain/map-strings.ts'
import type { Property } from '../../domain/property.ts'
import type { Suite } from '../../domain/suite.ts'
import { fillTemplates } from '../../expressions/template.ts'
import { plainest } from '../../files/zod/plainest.ts'
import { defaultTurn } from '../../oracles/default-turn.ts'
import { effectOf, oracleNamed } from '../../oracles/list.ts'
import { secretMasker } from '../../redaction/secrets.ts'
import { changeSchema } from '../../relations/schema.ts'
import { callsNoModel } from '../../world/calls-no-model.ts'
import { type Profile, type Snapshot, SNAPSHOT_FORMAT, type StoredProperty } from './snapshot-schema.ts'

const LONGEST_TEXT = 120

interface Seen {
  position: number
  templated: JsonObject | undefined
}

/** Keeps each distinct row once, and gives its position. */
function table<Row>(): { rows: Row[]; positionOf(row: Row): number } {
  const rows: Row[] = []
  const positions = new Map<string, number>()
  return {
    rows,
    positionOf(row) {
      const key = jsonText(row)
      if (!positions.has(key)) positions.set(key, rows.push(row) - 1)
      return positions.get(key)!
    },
  }
}

export function takeSnapshot(suite: Suite): Snapshot {
  const compact = compactor(suite.secrets)
  const properties = table<StoredProperty>()
  const profiles = table<Profile>()
  // A property has one row for single requests and one for conversations, whose default turns may differ.
  const seenInRequests = new Map<Property, Seen>()
  const seenInConversations = new Map<Property, Seen>()

  function rowOf(testCase: Case): Snapshot['cases'][number] {
    const filled: [string, JsonObject][] = []
    const seen = testCase.turns ? seenInConversations : seenInRequests
    const positions = testCase.properties.map((property) => {
      const known = seen.get(property) ?? {
        position: properties.positionOf(storedProperty(property, testCase, suite, compact)),
        templated: templatedLimits(property),
      }
      seen.set(property, known)
      const limits = known.templated && filledFor(testCase, known.templated)
      if (limits) filled.push([property.id, compact(limits) as JsonObject])
      return known.position
    })
    const { id, hash, expected } = testCase
    const profile = profiles.positionOf(profileOf(testCase, positions))
    const expectedHash = expected === undefined ? '' : hashOf(expected).slice(0, 8)
    const row: Snapshot['cases'][number] = [id, profile, hash.slice(0, 8), expectedHash]
    if (filled.length > 0) row.push(Object.fromEntries(filled))
    return row
  }

  const { recheck, cases, metrics, ...gate } = suite.gate
  const limits = Object.entries(metrics).map(
    ([name, { way, by, relative }]) => [`${name}.${way}`, relative ? `${Number((by * 100).toFixed(6))}%` : by] as const,
  )
  return {
    format: SNAPSHOT_FORMAT,
    cases: suite.cases.map(rowOf),
    properties: properties.rows,
    profiles: profiles.rows,
    select: suite.select,
    ignore: suite.ignore,
    scope: suite.scope,
    always: suite.always,
    gate: {
      ...gate,
      cases: cases ?? 'warn',
      cases_set: cases !== undefined,
      metrics: Object.fromEntries(limits),
      recheck_runs: recheck ? recheck.runs : undefined,
    },
    budget: suite.budget,
    waivers: suite.waivers.map(({ property, case_id, slices, until }) => ({ property, case_id, slices, until })),
    models: Object.fromEntries(
      Object.entries(suite.models).map(([name, { model }]) => [name, compact(model) as string]),
    ),
  }
}

function profileOf(testCase: Case, properties: number[]): Profile {
  const { slices, paths, sampling_policy, tier, on_regression, target } = testCase
  const live = target.kind !== 'recorded' && !callsNoModel(testCase)
  return { slices, paths, properties, sampling_policy, tier, on_regression, live }
}

function storedProperty(
  property: Property,
  testCase: Case,
  suite: Suite,
  compact: (value: Json) => Json,
): StoredProperty {
  const { id, severity, forbidden, enforce, oracle, options, turn, require, calibration, change } = property
  const definition = oracleNamed(oracle)!
  const files = property.files.filter((file) => file !== calibration?.labels)
  return {
    id,
    shared: suite.properties?.includes(property) || undefined,
    severity,
    forbidden,
    enforce,
    oracle,
    options: compact(plainest(definition.options, options)) as JsonObject,
    turn,
    default_turn: defaultTurn(definition, testCase) === 'each' ? 'each' : undefined,
    require: require && { share: require.share, text: require.text },
    min_agreement: calibration?.min_agreement,
    change: change && hashOf(plainest(changeSchema, change)),
    models: property.models?.length ? property.models : undefined,
    files: files.length > 0 ? files.map((file) => path.relative(suite.dir, file).replaceAll('\\', '/')) : undefined,
    hash: property.hash ?? hashOf({ oracle, options, forbidden, change }),
  }
}

/** A bound such as `{{ expected.max }}` is widened by editing a case, so it is stored as each case fills it. */
function templatedLimits({ oracle, options }: Property): JsonObject | undefined {
  const limits = Object.entries(options).filter(
    ([key, value]) => effectOf(oracle, key) !== undefined && jsonText(value).includes('{{'),
  )
  return limits.length > 0 ? Object.fromEntries(limits) : undefined
}

function filledFor({ input, expected }: Case, limits: JsonObject): JsonObject | undefined {
  try {
    return fillTemplates(limits, { input, expected }) as JsonObject
  } catch {
    // The template reads a run, and has no value until then.
    return undefined
  }
}

/** Replaces long texts, and any that holds a secret, by a digest, which still shows that one has changed. */
function compactor(secrets: string[]): (value: Json) => Json {
  const mask = secretMasker(secrets)
  const isKept = (text: string): boolean => text.length <= LONGEST_TEXT && mask(text) === text
  return (value) => mapStrings(value, (text) => (isKept(text) ? text : `#${hashOf(text)}`))
}
