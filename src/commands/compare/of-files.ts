import type { Case } from '../../domain/case.ts'
import { UsageError } from '../../domain/problem.ts'
import type { Property } from '../../domain/property.ts'
import type { CheckedRun } from '../../domain/run.ts'
import { code } from '../../domain/text.ts'
import type { Contender } from '../../gate/contest.ts'
import type { Redactor } from '../../redaction/redactor.ts'
import { createLedger } from '../../sampling/ledger.ts'
import type { Replies } from './replies.ts'
import { type FileSide, PASSED } from './result-files.ts'

/** Tallies files with no suite, by the outcomes that they hold. */
export function contendersOf(files: FileSide[], redactor: Redactor, replies: Replies): Contender[] {
  const sides = files.every(({ own }) => own) ? files : files.map(passedOrNot)
  const ids = new Map<string, Set<string>>()
  for (const { case_id: id, outcomes } of sides.flatMap(({ runs }) => runs))
    ids.set(id, new Set([...(ids.get(id) ?? []), ...Object.keys(outcomes)]))
  const cases = new Map(Array.from(ids, ([id, properties]) => [id, caseOf(id, [...properties], sides)]))
  const referenced = new Set(sides[0]!.runs.map(({ case_id: id }) => id))

  return sides.map(({ name, file, runs }) => {
    if (!runs.some(({ case_id: id }) => referenced.has(id))) {
      const message = `${code(name)} has no case in common with ${code(sides[0]!.name)}.`
      throw new UsageError({
        place: { file },
        message,
        remedy: 'Compare results of the same cases, under the same names.',
      })
    }
    const ledger = createLedger([...cases.values()], redactor, replies.keeper(name))
    for (const run of runs) ledger.add(cases.get(run.case_id)!, run)
    return { name, tallies: ledger.tallies }
  })
}

/** Beside another tool's results, a run of Passband's own has passed if everything enforced held. */
function passedOrNot({ own, ...side }: FileSide): FileSide {
  if (!own) return side
  const runs = side.runs.map((run): CheckedRun => {
    const outcomes = Object.entries(run.outcomes).flatMap(([id, one]) => (own.unenforced.includes(id) ? [] : one))
    const worst = ['fail', 'error', 'pass'].flatMap((status) => outcomes.find((one) => one.status === status) ?? [])
    return { ...run, outcomes: { [PASSED]: worst[0] ?? { status: 'error' } } }
  })
  return { ...side, runs }
}

function caseOf(id: string, propertyIds: string[], sides: FileSide[]): Case {
  const place = { file: sides[0]!.file }
  const properties = propertyIds.map((name): Property => ({
    id: name,
    severity: sides.some(({ own }) => own?.invariants.includes(name)) ? 'blocking' : 'distributional',
    enforce: !sides.some(({ own }) => own?.unenforced.includes(name)),
    forbidden: false,
    oracle: '',
    options: {},
    scope: 'run',
    files: [],
    place,
  }))
  return {
    id,
    slices: sides.find(({ slices }) => slices.has(id))?.slices.get(id) ?? [],
    properties,
    target: { kind: 'recorded', options: null, concurrency: 1, timeoutMs: 0, retries: 0, env: {} },
    sampling_policy: { runs: 1, max_runs: 1, baseline_runs: 1 },
    hash: '',
    property_hashes: Object.fromEntries(propertyIds.map((name) => [name, name])),
    tier: 'pr',
    place,
    paths: [],
    environment: {},
    allowed_variation: [],
    tools: {},
    written: {},
    files: [],
    missing_variables: [],
  }
}
