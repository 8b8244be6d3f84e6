import fs from 'node:fs'
import path from 'node:path'
import { RUNS_FILE } from '../commands/job/out-folder.ts'
import type { Host } from '../domain/host.ts'
import { UsageError } from '../domain/problem.ts'
import type { Suite } from '../domain/suite.ts'
import { freeName } from '../domain/text.ts'
import { unknownName } from '../files/unknown-name.ts'
import type { Redactor } from '../redaction/redactor.ts'
import { findCase } from './find-case.ts'
import type { Investigation, InvestigationOptions } from './investigation.ts'
import { budgetRunsOf, type Lab, withLab } from './lab.ts'
import type { Setting } from './promote/case-of-trace.ts'
import { describeScreening, promotionBlock } from './promote/describe-promotions.ts'
import { obstacleTo, type Promotion, promoteTrace } from './promote/promote-trace.ts'
import { onlyNamed, readTraces } from './promote/read-traces.ts'
import { type Offender, type Screening, screenTraces } from './promote/screen-traces.ts'
import { storePromotions } from './promote/store-promotions.ts'
import { traceRedactor } from './trace-redactor.ts'
import { requireWritable } from './write-output.ts'

const USUAL = { budgetRuns: 500, runs: 20, most: 3 }
const NO_VIOLATION = 'No trace violates a property. If one is wrong all the same, name it with `--trace`.'
const NOTHING_CHECKED =
  'No property could be checked on any trace. Those that apply to all cases are tried, or those of `--slice`, `--like` or `--property`.'
const HOW_TO_PROMOTE = 'Promote them all by leaving out `--list`, or some with `--trace`.'
const READ_FIRST =
  'Secrets, patterns and kinds of personal data are redacted. Names and street addresses are not: read the cases before you commit them.'

export interface PromoteOptions extends InvestigationOptions {
  /** Absolute. Default: `imported.jsonl` in `out`, or else `runs.jsonl`. */
  files: string[]
  /** The ids of the traces to look at, with or without `#number`. Default: all. */
  traces?: string[]
  propertyId?: string
  like?: string
  slices?: string[]
  /** The most cases for each property. */
  most?: number
  /** The runs that measure each case's failure rate. */
  runs?: number
  /** Only shows the violations. */
  list?: boolean
  allowRealTools?: boolean
  /** False keeps personal data that the suite's `redact` does not name. */
  redact?: boolean
}

/** Checks traces or runs, and writes those that violate a property, or that are named, as regression cases, in `promoted.yml`. */
export async function promote(suite: Suite, options: PromoteOptions, host: Host): Promise<Investigation> {
  const setting = settingOf(suite, options, host)
  const traces = onlyNamed(readTraces(filesOf(options)), options.traces)
  if (!options.list) requireWritable(options.out)
  const labOptions = { seed: options.seed, budgetRuns: budgetRunsOf(suite, options.budget, USUAL.budgetRuns) }
  const strict = await traceRedactor(suite, options.redact)

  // Checking traces needs no target, so none is started for it.
  return withLab({ suite, cases: [], host }, labOptions, async (lab) => {
    const screening = await screenTraces(lab, traces, setting, options.most ?? (options.traces ? Infinity : USUAL.most))
    const lines = describeScreening(screening, strict)
    const offenders = [
      ...new Set([...screening.byProperty.values()].flatMap((screened) => screened.offenders)),
      ...screening.picked,
    ]
    if (options.list || offenders.length === 0) return onlyScreened(lab, screening, lines, offenders)

    const runnable = offenders.filter((offender) => !obstacleTo(offender, options.allowRealTools ?? false))
    const promotions = await lab.withTargetsOf(runnable.map(withFrozenTools), () =>
      promoteEach(lab, offenders, strict, options),
    )
    const files = storePromotions(lab, promotions, options.out)
    const warning = options.redact !== false && offenders.some(({ origin }) => !origin) ? ['', READ_FIRST] : []
    return {
      lines: [...lines, ...promotions.flatMap(promotionBlock), ...warning],
      files,
      effort: lab.effort,
      exitCode: 0,
    }
  })
}

function onlyScreened(lab: Lab, screening: Screening, lines: string[], offenders: Offender[]): Investigation {
  const isBlind = [...screening.byProperty.values()].every(({ runs }) => runs === 0)
  const withoutOffender = isBlind ? NOTHING_CHECKED : NO_VIOLATION
  const closing = offenders.length > 0 ? HOW_TO_PROMOTE : withoutOffender
  return { lines: [...lines, '', closing], files: [], effort: lab.effort, exitCode: isBlind ? 3 : 0 }
}

async function promoteEach(
  lab: Lab,
  offenders: Offender[],
  strict: Redactor,
  options: PromoteOptions,
): Promise<Promotion[]> {
  const { runs = USUAL.runs, allowRealTools = false } = options
  const taken = new Set(lab.suite.cases.map(({ id }) => id))
  const promotions: Promotion[] = []
  lab.stage = 'measuring'
  for (const offender of offenders) {
    const redactor = offender.origin ? lab.redactor : strict
    const source = redactor
      .text(offender.trace.run.case_id)
      .replaceAll(/[^\p{L}\p{N}]+/gu, '_')
      .slice(0, 40)
    const id = freeName(
      offender.violations[0] ? `${offender.violations[0].property.id}_in_${source}` : `picked_${source}`,
      taken,
    )
    promotions.push(await promoteTrace(lab, offender, { id, runs, allowRealTools, redactor }))
  }
  return promotions
}

/** A target gets the world's address only if a case that it was started for has tools. */
function withFrozenTools({ case: testCase, trace }: Offender): Offender['case'] {
  const called = Object.fromEntries((trace.run.tool_calls ?? []).map(({ name }) => [name, {}]))
  return {
    ...testCase,
    tools: { ...called, ...testCase.tools },
    environment: { ...testCase.environment, mode: 'live' },
  }
}

function settingOf(suite: Suite, { like, slices, propertyId, traces }: PromoteOptions, host: Host): Setting {
  const properties = new Set([suite, ...suite.cases].flatMap((level) => level.properties ?? []).map(({ id }) => id))
  if (propertyId !== undefined && !properties.has(propertyId))
    throw new UsageError(unknownName('property', propertyId, properties))
  const known = new Set(suite.cases.flatMap((testCase) => testCase.slices))
  const unknown = slices?.find((slice) => !known.has(slice))
  if (unknown !== undefined) throw new UsageError(unknownName('slice', unknown, known))
  const cases = new Map(suite.cases.map((testCase) => [testCase.id, testCase]))
  return {
    suite,
    host,
    cases,
    like: like === undefined ? undefined : findCase(suite, like),
    slices,
    propertyId,
    picks: traces !== undefined,
  }
}

function filesOf({ files, out }: PromoteOptions): string[] {
  if (files.length > 0) return files
  const usual = ['imported.jsonl', RUNS_FILE].map((name) => path.join(out, name)).filter((file) => fs.existsSync(file))
  if (usual.length === 1) return usual
  throw new UsageError({
    message: `\`--out\` holds ${usual.length > 0 ? 'both `imported.jsonl` and' : 'neither `imported.jsonl` nor'} \`runs.jsonl\`.`,
    remedy: 'Name the file to promote from. `passband import` converts production traces into one.',
  })
}
