import type { Json } from '../../domain/json.ts'
import type { World } from '../../domain/world.ts'
import type { FromWorker, ToolError, ToWorker, WorldSpec } from '../protocol.ts'
import { toPlain } from './to-plain.ts'

type ToolAnswer = Extract<ToWorker, { type: 'answer' }>

/** The failure of a simulated tool. Uncaught it is a crash, whatever its status. */
export class SimulatedFault extends Error {
  override readonly name = 'ToolError'
  readonly status: number | undefined
  readonly code: string | undefined

  constructor({ message, status, code }: ToolError) {
    super(message)
    this.status = status
    this.code = code
  }
}

interface WorldStubs {
  begin(spec: WorldSpec): World
  end(replied: boolean): void
  answer(message: ToolAnswer): void
}

/** Makes the `world` of each run: a stub that asks the parent. */
export function worldStubs(send: (message: FromWorker) => void): WorldStubs {
  const waiting = new Map<number, (answer: ToolAnswer) => void>()
  const answered = new WeakSet<World>()
  let current: World | undefined
  let lastId = 0

  async function ask(name: string, args: Json): Promise<Json> {
    const id = ++lastId
    send({ type: 'tool', id, name, args: toPlain(args) ?? {} })
    const { value = null, error } = await new Promise<ToolAnswer>((resolve) => waiting.set(id, resolve))
    if (error) throw new SimulatedFault(error)
    return value
  }

  return {
    begin({ clock_ms: clockMs, case_id }) {
      const world: World = {
        async tool(name, args = {}) {
          if (typeof name !== 'string') throw new TypeError("world.tool takes the tool's name, then its arguments.")
          if (current === world) return await ask(name, args)
          // A call that outlives its run must neither enter the next run's trace nor crash that run.
          if (case_id !== undefined && answered.has(world)) send({ type: 'late', case_id, name })
          return new Promise<never>(() => {})
        },
        now: () => new Date(clockMs ?? Date.now()),
      }
      current = world
      return world
    },
    end(replied) {
      if (current && replied) answered.add(current)
      current = undefined
      waiting.clear()
    },
    answer(message) {
      waiting.get(message.id)?.(message)
      waiting.delete(message.id)
    },
  }
}
