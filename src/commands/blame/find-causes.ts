import type { Cause } from '../../domain/result.ts'
import { clip } from '../../domain/text.ts'
import type { Rates } from '../../stats/change-point.ts'
import { exactTest } from '../../stats/exact-test.ts'
import type { Change, Edit } from './edits.ts'
import type { Symptom } from './symptoms.ts'
import type { Proof, Trials } from './trials.ts'

const MOST_GROUPS = 3
const MOST_EDITS = 10
const TEXT_CHARS = 2000
/** The base's rate is held to be as sure as so many runs make it. */
const BASE_RUNS = 60

/**
 * The edits of one change that did the harm. They are applied one after another until the rate falls, and that edit is
 * then taken back from the whole change. Each better answer is given to `found`, since the budget may end at any time.
 */
export async function findEdits(
  trials: Trials,
  change: Change,
  symptom: Symptom,
  found: (causes: Cause[]) => void,
): Promise<void> {
  const { edits } = change
  const [whole, base] = [await change.without([]), await change.without(edits)]
  const causesOf = (group: Edit[], proof: Proof, together?: Cause['together']): Cause[] =>
    group.slice(0, MOST_EDITS).map(({ removed, added, ...place }) => ({
      ...place,
      removed: clip(removed.replace(/\r?\n$/, ''), TEXT_CHARS),
      added: clip(added.replace(/\r?\n$/, ''), TEXT_CHARS),
      of: symptom.name,
      ...proof,
      together: together ?? (group.length > 1 ? 'all' : undefined),
    }))
  /** The edits of `row` at which the rate falls, while those of `undone` are left out. */
  async function fallIn(row: Edit[], undone: Edit[], rates: Rates): Promise<Edit[]> {
    const commitAt = (state: number): Promise<string> => change.without([...undone, ...row.slice(state)])
    return row.slice(...(await trials.findFall(row.length, commitAt, rates)))
  }
  const others = (some: Edit[]): Edit[] => edits.filter((edit) => !some.includes(edit))

  let groups: Edit[][] = []
  let rates: Rates = symptom
  let proof: Proof | undefined
  while (groups.length < MOST_GROUPS && others(groups.flat()).length > 0) {
    if (groups.length > 0 && !proof && (await trials.isGood(base, symptom)) === false) return
    groups.push(await fallIn(others(groups.flat()), groups.flat(), rates))
    const next = await trials.confirm(whole, await change.without(groups.flat()))
    if (!next) continue
    // An edit that was picked by chance is not needed once the right one is taken back.
    for (const group of groups.length > 1 ? groups.toReversed() : []) {
      const rest = groups.filter((other) => other !== group)
      if (
        rest.length > 0 &&
        !(await trials.confirm(await change.without(rest.flat()), await change.without(groups.flat())))
      )
        groups = rest
    }
    proof = await trials.confirm(whole, await change.without(groups.flat()))
    if (!proof) continue
    found(causesOf(groups.flat(), proof))
    const [good, bad, restored] = [symptom.good, proof.broken, proof.restored].map(
      ({ passed, runs }) => passed / runs,
    ) as [number, number, number]
    const isShort =
      exactTest([{ base: { passed: Math.round(good * BASE_RUNS), runs: BASE_RUNS }, head: proof.restored }]).worse <
      0.02
    if (!isShort || good - restored < (good - bad) / 4) break
    rates = { good: symptom.good, bad: { passed: restored * symptom.bad.runs, runs: symptom.bad.runs } }
  }

  // An edit that is harmless by itself has a partner among those before it.
  const [group] = groups
  const earlier = proof && groups.length === 1 ? edits.slice(0, edits.indexOf(group![0]!)) : []
  if (earlier.length === 0 || !(await trials.isGood(await change.without(others(group!)), symptom))) return
  const partner = await fallIn(earlier, others([...earlier, ...group!]), symptom)
  const also = await trials.confirm(whole, await change.without(partner))
  if (also) found([...causesOf(partner, also, 'either'), ...causesOf(group!, proof!, 'either')])
}
