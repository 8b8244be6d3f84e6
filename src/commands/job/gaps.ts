import path from 'node:path'
import { metricHashes } from '../../baseline/current-metrics.ts'
import { runsFileOf } from '../../baseline/run-store.ts'
import type { Case } from '../../domain/case.ts'
import { canonicalJson } from '../../domain/json.ts'
import { isRated, type Property } from '../../domain/property.ts'
import { relativePath } from '../../domain/relative-path.ts'
import type { RunRecord } from '../../domain/run.ts'
import type { Suite } from '../../domain/suite.ts'
import { isComparable, pooledCase } from '../../gate/comparison.ts'
import { LATENCY } from '../../gate/metric-test.ts'
import { planOf } from '../../gate/planned-runs.ts'
import { countRuns } from '../../gate/series.ts'
import { changesBetween } from '../../processes/git.ts'
import { changeDemands } from '../../suite/selection/demands.ts'
import type { OtherCommit } from './other-commit.ts'
import type { Prepared } from './prepare.ts'
import type { Stores } from './stores.ts'

/** What the baseline cannot answer, and how each gap is filled. */
export interface Gaps {
  /** By case: the new or edited properties, and the stored runs that they are checked on, the newest first. */
  recheckable: Map<Case, { properties: Property[]; runs: RunRecord[] }>
  /** The suite's own metrics that are new or edited. */
  metrics: string[]
  /** The cases that only runs of the base commit can answer for. */
  unanswered: Case[]
  /** Those of them that the baseline holds for older code. */
  outdated: Set<Case>
}

export async function gapsOf(job: Prepared, cases: readonly Case[], stores: Stores): Promise<Gaps> {
  const { suite, options, kind } = job
  const { baseline } = options
  const hashes = metricHashes(suite)
  const metrics = Object.keys(hashes).filter((name) => baseline && baseline.metric_hashes[name] !== hashes[name])
  const recheckable: Gaps['recheckable'] = new Map()
  for (const testCase of cases) {
    const pooled = pooledCase(testCase, baseline)
    // A relation needs a run of its changed request.
    const properties = testCase.properties.filter(({ id, change }) => !change && !isComparable(testCase, pooled, id))
    if (!pooled || properties.length + metrics.length === 0) continue
    await stores.openBaseline()
    const runs = pooled.runs.filter(({ id }) => stores.ofBaseline?.get(id) && !stores.ofBaseline.get(id)!.altered)
    if (runs.length > 0 && runs.length >= pooled.runs.length / 2)
      recheckable.set(testCase, { properties, runs: runs.toReversed() })
  }
  if (kind !== 'check' || options.baseCommit === undefined || options.record)
    return { recheckable, metrics, unanswered: [], outdated: new Set() }

  const gated = Object.keys(suite.gate.metrics)
  const compared = cases.filter(({ properties }) => gated.length > 0 || properties.some(isRated))
  const behind = compared.length > 0 ? await behindTheBase(job, options.baseCommit) : new Set()
  const outdated = new Set(compared.filter(({ id }) => behind.has(id) || gated.includes(LATENCY)))
  const isAnswered = (testCase: Case): boolean => {
    const pooled = pooledCase(testCase, baseline)
    const again = recheckable.get(testCase)
    const isHeld = (property: Property): boolean =>
      again?.properties.includes(property) ||
      (isComparable(testCase, pooled, property.id) && countRuns(pooled.runs, [property.id]).runs > 0)
    const hasMetrics = again !== undefined || !gated.some((name) => metrics.includes(name))
    return pooled !== undefined && hasMetrics && testCase.properties.filter(isRated).every(isHeld)
  }
  return { recheckable, metrics, outdated, unanswered: compared.filter((one) => outdated.has(one) || !isAnswered(one)) }
}

/** The cases that the commits between the baseline and the base select, or that its own job left undone. */
async function behindTheBase({ suite, options, host }: Prepared, baseCommit: string): Promise<Set<string>> {
  const { baseline, baselineFile } = options
  if (baseline?.commit === undefined || baseline.commit === baseCommit) return new Set(baseline?.pending)
  const changes = await changesBetween(baseline.commit, baseCommit, suite.dir, host.remote)
  // A baseline that is kept in the repository is always one commit behind: its own.
  const own = baselineFile ? [baselineFile, runsFileOf(baselineFile)].map((file) => relativePath(suite.root, file)) : []
  const others = 'paths' in changes ? { paths: changes.paths.filter((file) => !own.includes(file)) } : changes
  const selected = changeDemands(suite, others).flatMap(({ cases }) => cases.map(({ id }) => id))
  return new Set([...baseline.pending, ...selected])
}

/** Those of these cases that the base's suite had and whose application the change touches. They must be compared. */
export function owedComparison({ suite, options }: Prepared, cases: readonly Case[], base: OtherCommit): Case[] {
  if (base.suite === null) return []
  const ofChecks = new Set(suite.cases.flatMap(({ properties }) => properties.flatMap(({ files }) => files)))
  const touched = new Set(
    changeDemands(suite, options.selection.changes ?? { unknown: '' })
      .filter(({ rule }) => rule !== 'suite_file' && rule !== 'case_file')
      .filter(({ paths }) => !paths?.every((file) => ofChecks.has(path.join(suite.root, file))))
      .flatMap(({ cases: selected }) => selected.map(({ id }) => id)),
  )
  const before = base.suite
  if (!before) return [...cases]
  const twins = new Set(suite.cases.map((one) => base.twinOf(one)))
  // A case that is both renamed and reworded has no twin, and leaves one of the base's without.
  const lost = before.cases.find((one) => !twins.has(one))
  return cases.filter((testCase) => {
    const twin = base.twinOf(testCase) ?? lost
    return twin && (touched.has(testCase.id) || settingsOf(twin, before) !== settingsOf(testCase, suite))
  })
}

function settingsOf({ target, environment, gateway, tools }: Case, { models }: Suite): string {
  return canonicalJson([target, environment, gateway, tools, target.kind === 'model' && models])
}

/** The runs that the base needs beside so many of the change's: a full pool beside a full top-up. */
export function baseRunsFor(testCase: Case, headRuns: number): number {
  const { most } = planOf(testCase)
  if (testCase.environment.mode === 'replay' || most === 0) return most || Infinity
  return Math.ceil((Math.min(headRuns, most) * Math.max(most, testCase.sampling_policy.baseline_runs)) / most)
}

/** Why no checkout could run a case, whatever the commit. */
export function notFromCheckout({ target }: Case): string | undefined {
  if (target.kind === 'recorded') return 'A `recorded` target cannot be run at another commit.'
  if (target.kind !== 'http' || Object.hasOwn(target.options as object, 'start')) return undefined
  return 'Passband does not start the HTTP target, so it cannot run it at another commit. Add `start` to `http`.'
}
