import { randomInt } from 'node:crypto'
import path from 'node:path'
import type { Case } from '../domain/case.ts'
import type { Host } from '../domain/host.ts'
import { messageOf, UsageError } from '../domain/problem.ts'
import { isInvariant, type Property } from '../domain/property.ts'
import type { CheckedRun } from '../domain/run.ts'
import type { SelectionRequest } from '../domain/selection.ts'
import type { Suite } from '../domain/suite.ts'
import { code } from '../domain/text.ts'
import { isRecorded } from '../gate/planned-runs.ts'
import { goldenText, type GoldenTraces, readGoldenFile } from '../oracles/golden/golden-file.ts'
import { goldenTrace } from '../oracles/golden/golden-trace.ts'
import { type GoldenOptions, normalised, type GoldenStep, stepsOf } from '../oracles/golden/steps.ts'
import { sameSteps, traceDiff } from '../oracles/golden/trace-diff.ts'
import { createRedactor, type Redactor } from '../redaction/redactor.ts'
import { createWriter } from '../redaction/writer.ts'
import { optionsFor } from '../checking/rules.ts'
import { turnOf, Views } from '../checking/views.ts'
import { createMeter } from '../sampling/budget.ts'
import { plannedRun } from '../sampling/plan.ts'
import { Side } from '../sampling/side.ts'
import { select } from '../suite/select.ts'

export interface GoldenRequest {
  selection: SelectionRequest
  /** Default: random. */
  seed?: number
}

/** What became of one case's golden trace. */
export interface GoldenUpdate {
  caseId: string
  file: string
  status: 'new' | 'changed' | 'unchanged' | 'removed' | 'refused'
  /** Why it was refused. */
  reason?: string
  diff: string[]
}

interface Golden {
  case: Case
  property: Property
  options: GoldenOptions
  file: string
}

type Refusal = Required<Pick<GoldenUpdate, 'reason' | 'diff'>>

/** One run could not show that a trace is stable. */
const FEWEST_RUNS = 2

/** Runs the selected cases that have a golden trace, and stores the trace of each whose runs are sound and agree. */
export async function updateGolden(
  suite: Suite,
  request: GoldenRequest,
  host: Host,
): Promise<{ seed: number; updates: GoldenUpdate[] }> {
  const goldens = goldensOf(select(suite, request.selection).cases, suite)
  if (goldens.length === 0) {
    throw new UsageError({
      message: 'No selected case has a golden trace.',
      remedy: 'Add a trace constraint: { id: route, severity: blocking, oracle: golden_trace, file: golden.yml }',
    })
  }
  const files = new Map<string, GoldenTraces>()
  for (const { file } of goldens) files.set(file, files.get(file) ?? (await readGoldenFile(file)))
  const { seed = randomInt(2 ** 31) } = request
  const redactor = await createRedactor(suite)
  const runs = await runsOf(suite, [...new Set(goldens.map((golden) => golden.case))], { seed, redactor }, host)
  host.signal.throwIfAborted()

  const updates = goldens.map((golden) => {
    const found = traceOf(golden, runs.get(golden.case.id) ?? [], redactor)
    return Array.isArray(found) ? store(golden, found, files.get(golden.file)!) : refused(golden, found, redactor)
  })
  if (!request.selection.cases && !request.selection.slices) updates.push(...removeUnused(files, goldens))
  const writer = createWriter(redactor)
  const changed = updates.filter(({ status }) => status !== 'unchanged' && status !== 'refused')
  for (const file of new Set(changed.map((update) => update.file))) writer.file(file, goldenText(files.get(file)!))
  return { seed, updates }
}

function goldensOf(cases: Case[], suite: Suite): Golden[] {
  return cases.flatMap((testCase) =>
    testCase.properties
      .filter(({ oracle, forbidden, change }) => oracle === goldenTrace.name && !forbidden && !change)
      .map((property) => {
        const options = optionsFor(goldenTrace, property, testCase) as GoldenOptions
        return { case: testCase, property, options, file: path.resolve(suite.dir, options.file) }
      }),
  )
}

/** The cases' other invariants are checked, so that a trace which breaks one does not become the model. */
async function runsOf(
  suite: Suite,
  cases: Case[],
  { seed, redactor }: { seed: number; redactor: Redactor },
  host: Host,
): Promise<Map<string, CheckedRun[]>> {
  const guards = (property: Property): boolean =>
    isInvariant(property) && property.oracle !== goldenTrace.name && !property.change
  const guarded = cases.map((testCase) => ({ ...testCase, properties: testCase.properties.filter(guards) }))
  const runs = new Map(cases.map(({ id }) => [id, [] as CheckedRun[]]))
  const onRun = (testCase: Case, run: CheckedRun): void => void runs.get(testCase.id)?.push(run)
  const plan = guarded
    .filter((testCase) => !isRecorded(testCase))
    .flatMap((testCase) => {
      const length = Math.max(FEWEST_RUNS, testCase.sampling_policy.runs)
      return Array.from({ length }, (_, index) => plannedRun(testCase, index + 1, seed))
    })
  const sampling = { suite: { ...suite, metrics: {} }, host, redactor, meter: createMeter({}, host) }
  const side = new Side({ name: 'golden', cases: guarded }, sampling)
  try {
    await side.open()
    await side.make(plan, { onRun })
    await side.checkRecorded({ onRun })
  } finally {
    await side.close()
  }
  for (const made of runs.values()) made.sort((a, b) => a.run - b.run)
  return runs
}

function stepsOfRun({ case: testCase, property, options }: Golden, run: CheckedRun): GoldenStep[] {
  if (run.error) throw new Error(`Run ${run.run} failed: ${run.error.message}`)
  const broken = Object.entries(run.outcomes).find(([, { status }]) => status === 'fail')
  if (broken) throw new Error(`Run ${run.run} violates ${code(broken[0])}: ${broken[1].evidence}`)
  const calls = new Views(testCase, run).of(turnOf(property, goldenTrace, testCase)).at(-1)?.observation.tool_calls
  if (!calls) throw new Error('The target returned no trace. Return `tool_calls` or `messages`.')
  return stepsOf(calls, options)
}

function traceOf(golden: Golden, runs: CheckedRun[], redactor: Redactor): GoldenStep[] | Refusal {
  let traces: GoldenStep[][]
  try {
    traces = runs.map((run) => stepsOfRun(golden, run))
  } catch (error) {
    return { reason: messageOf(error), diff: [] }
  }
  const [first] = traces
  if (!first) return { reason: 'There is no run of it.', diff: [] }
  const other = traces.find((trace) => !sameSteps(trace, first))
  if (other) {
    const reason =
      'Its runs differ. Leave out what may vary with `args`, `mask`, `mask_values`, `ignore` or `any_order`.'
    return { reason, diff: traceDiff(first, other) }
  }
  const redacted = redactor.value(first)
  if (sameSteps(first, redacted)) return first
  return {
    reason: 'An argument holds a secret or redacted data, which is not stored. Name it under `mask`.',
    diff: traceDiff([], redacted),
  }
}

function store({ case: { id }, file, options }: Golden, steps: GoldenStep[], traces: GoldenTraces): GoldenUpdate {
  const stored = traces.get(id)
  const before = normalised(stored ?? [], options)
  if (stored && sameSteps(before, steps)) return { caseId: id, file, status: 'unchanged', diff: [] }
  traces.set(id, steps)
  return { caseId: id, file, status: stored ? 'changed' : 'new', diff: traceDiff(before, steps) }
}

function refused({ case: { id }, file }: Golden, refusal: Refusal, redactor: Redactor): GoldenUpdate {
  return { caseId: id, file, status: 'refused', ...redactor.value(refusal) }
}

function removeUnused(files: Map<string, GoldenTraces>, goldens: Golden[]): GoldenUpdate[] {
  return [...files].flatMap(([file, traces]) => {
    const used = new Set(goldens.filter((golden) => golden.file === file).map((golden) => golden.case.id))
    const unused = [...traces.keys()].filter((id) => !used.has(id))
    for (const id of unused) traces.delete(id)
    return unused.map((caseId): GoldenUpdate => ({ caseId, file, status: 'removed', diff: [] }))
  })
}
