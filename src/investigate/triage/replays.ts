import path from 'node:path'
import type { Case } from '../../domain/case.ts'
import { canonicalJson } from '../../domain/json.ts'
import type { CheckedRun } from '../../domain/run.ts'
import type { Suite } from '../../domain/suite.ts'
import { plural } from '../../domain/text.ts'
import { pValue } from '../../report/words/figures.ts'
import { readRecording } from '../../world/replay/recording.ts'
import { fisherOneSided } from '../fisher-one-sided.ts'
import { isLive } from '../is-live.ts'
import type { Lab } from '../lab.ts'
import type { Failures } from '../outcomes.ts'
import { ofRuns } from '../phrases.ts'
import { failuresAmong } from './association.ts'
import type { Experiment, Symptom } from './diagnosis.ts'
import { shows } from './symptoms.ts'

const REPLAYS = 20
const LEVEL = 0.005
const EXACT = 'exact replay'
const FROZEN = 'frozen tools and documents'

/** The case in the two modes of replay, if it has a recording. */
export function replayCases(suite: Suite, testCase: Case): { exact: Case; frozen: Case } | undefined {
  const { id, environment, target } = testCase
  if (!environment.recording || target.kind === 'recorded') return undefined
  if (!readRecording(path.resolve(suite.dir, environment.recording))?.has(id)) return undefined
  return {
    exact: { ...testCase, environment: { ...environment, mode: 'replay' } },
    frozen: { ...testCase, environment: { ...environment, mode: 'replay_dependencies' } },
  }
}

/** The experiments that need a recording. Their runs are made once, for all the symptoms of a case. */
export class Replays {
  readonly #lab: Lab
  readonly #case: Case
  readonly #cases: ReturnType<typeof replayCases>
  #exact: CheckedRun[] | undefined
  #frozen: CheckedRun[] | undefined

  constructor(lab: Lab, testCase: Case) {
    this.#lab = lab
    this.#case = testCase
    this.#cases = replayCases(lab.suite, testCase)
  }

  /** Holds the model, the tools and the seed constant: does the application's own code vary? */
  async exact(symptom: Symptom): Promise<Experiment> {
    if (!this.#cases) return this.#unrecorded(EXACT)
    this.#exact ??= await this.#replayOneRun(this.#cases.exact, symptom)
    const runs = this.#exact
    const played = runs.filter(({ error }) => error?.kind !== 'unavailable')
    if (played.length === 0) return { name: EXACT, made: false, result: whyNone(runs) }

    const { failed, runs: decided } = this.#failures(symptom, played)
    const replies = new Set(
      played.map(({ output, tool_calls = [] }) => canonicalJson([output, tool_calls.map(({ name }) => name)])),
    )
    const strayed = runs.length - played.length
    const asked =
      strayed > 0 ? ` In ${strayed} more, the application sent the model a request that was not recorded.` : ''
    const result = `One recorded run was replayed: ${ofRuns({ failed, runs: decided }, 'replay')} failed, with ${plural(replies.size, 'distinct reply', 'distinct replies')}.${asked}`
    // A reply that varies and always gets the same outcome, as with a timestamp in it, does not explain the failures.
    if ((failed === 0 || failed === decided) && strayed === 0) return { name: EXACT, made: true, result }
    const found = {
      cause: 'application',
      summary: "The application's own code varies: it does so even when the model and the tools answer alike.",
      next_step:
        'Look for unseeded randomness, the real clock, a race or state shared between runs. With `mode: replay` it shows at no cost.',
    } as const
    return { name: EXACT, made: true, result, found }
  }

  /** Holds the tools and documents constant, with the model live. */
  async frozen(symptom: Symptom): Promise<Experiment | undefined> {
    if (!isLive(this.#case)) return undefined
    if (!this.#cases) return this.#unrecorded(FROZEN)
    this.#frozen ??= await this.#lab.run(this.#cases.frozen, REPLAYS)
    const frozen = this.#failures(symptom, this.#frozen)
    if (frozen.runs === 0) return { name: FROZEN, made: false, result: whyNone(this.#frozen) }

    const live = { failed: symptom.failing.length, runs: symptom.failing.length + symptom.passing.length }
    const { p } = fisherOneSided(live, frozen)
    const result = `With the recorded tools and documents ${ofRuns(frozen)} failed, and with live ones ${ofRuns(live)} (${pValue(p)}).`
    if (p > LEVEL) return { name: FROZEN, made: true, result, p_value: p }
    const found = {
      cause: 'input',
      summary: 'The failures come with what the live tools and documents now give, and not with the recorded ones.',
      next_step:
        "Compare a failing run's documents and results with the recording: the data or the retrieval has changed.",
    } as const
    return { name: FROZEN, made: true, result, p_value: p, found }
  }

  /** The run's number picks the recorded run. If the case itself replays, that of a failing run is the one to see. */
  #replayOneRun(replayed: Case, { failing }: Symptom): Promise<CheckedRun[]> {
    const run = this.#case.environment.mode === 'replay' ? failing[0]!.run : 1
    return this.#lab.runPlan(this.#lab.plan(replayed, 2 * REPLAYS).map((planned) => ({ ...planned, run })))
  }

  #failures(symptom: Symptom, runs: CheckedRun[]): Failures {
    const decided = runs.map((run) => shows(this.#lab, symptom, run)).filter((shown) => shown !== undefined)
    return failuresAmong(decided)
  }

  #unrecorded(name: string): Experiment {
    const { target, environment } = this.#case
    if (target.kind === 'recorded') return { name, made: false, result: 'A `recorded` target runs no application.' }
    const first = environment.recording ? 'Make' : 'Name a file in `environment.recording`, and make'
    return { name, made: false, result: `The case has no recording. ${first} it with \`passband run --record\`.` }
  }
}

function whyNone(runs: CheckedRun[]): string {
  return runs.find(({ error }) => error)?.error?.message ?? 'Triage had to stop before it.'
}
