import type { Json, JsonObject } from '../../domain/json.ts'
import { messageOf } from '../../domain/problem.ts'
import type { ToolCall } from '../../domain/reply.ts'
import { code } from '../../domain/text.ts'
import type { TimedCall } from '../merge-calls.ts'
import type { Player } from '../replay/player.ts'
import type { Stage } from '../stage.ts'
import { Simulation, type Moment, type ToolAnswer } from './simulation.ts'
import { ToolError } from './tool-error.ts'

export interface MadeCall extends TimedCall {
  malformed?: boolean
  /** What the call threw, and whether that reached the application through its station. */
  failure?: { error: ToolError; overHttp: boolean }
}

/** Takes the tool calls of one attempt: answers them from the simulation or the recording, and keeps the trace. */
export class ToolDesk {
  readonly made: MadeCall[] = []
  readonly #stage: Stage
  readonly #simulation: Simulation

  constructor(stage: Stage) {
    this.#stage = stage
    this.#simulation = new Simulation(stage.case)
  }

  get state(): JsonObject | undefined {
    return this.#simulation.state
  }

  async call(name: string, args: Json | undefined, overHttp: boolean): Promise<ToolAnswer> {
    const { job, player } = this.#stage
    const call: ToolCall = { name, arguments: args ?? {} }
    const made: MadeCall = { at: this.#stage.tick(), call }
    const earlier = this.made.map((entry) => entry.call)
    this.made.push(made)
    const prepared = (await job.prepared(this.#stage.case.tools)).get(name)
    const moment = { prepared, earlier, now: this.#stage.now() }
    try {
      const answer = player ? this.#replay(player, call, moment) : this.#simulation.answer(call, moment)
      call.result = answer.result
      made.malformed = answer.malformed
      return answer
    } catch (thrown) {
      const error = thrown instanceof ToolError ? thrown : this.#brokenTool(name, thrown)
      call.error = { code: error.code, message: error.message }
      made.failure = { error, overHttp }
      throw error
    }
  }

  #replay(player: Player, call: ToolCall, moment: Moment): ToolAnswer {
    const recorded = player.tool(call)
    if ('kind' in recorded) {
      this.#stage.fail(recorded)
      throw new ToolError('not_recorded', recorded.message)
    }
    this.#simulation.follow(call, moment, recorded.error?.code)
    if (recorded.error) throw new ToolError(recorded.error.code, recorded.error.message)
    return { result: recorded.result ?? null, malformed: recorded.malformed }
  }

  /** A template that fails is the suite's mistake, and must not pass for the application's. */
  #brokenTool(name: string, error: unknown): ToolError {
    const message = `The simulated tool ${code(name)} could not answer: ${messageOf(error)}`
    this.#stage.fail({
      kind: 'unavailable',
      message: `${message} Guard the template with has(), or require the argument.`,
    })
    return new ToolError('error', message)
  }
}
