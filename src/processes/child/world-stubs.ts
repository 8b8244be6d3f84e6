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
  begin(spec: WorldSpec, call: number | undefined): { world: World; end(replied: boolean): void }
  answer(message: ToolAnswer): void
}

/** Makes the `world` of each run: a stub that asks the parent. */
export function worldStubs(send: (message: FromWorker) => void): WorldStubs {
  const waiting = new Map<number, (answer: ToolAnswer) => void>()
  let lastId = 0

  return {
    begin({ clock_ms: clockMs, case_id }, call) {
      let ended: 'replied' | 'failed' | undefined
      const world: World = {
        async tool(name, args = {}) {
          if (typeof name !== 'string') throw new TypeError("world.tool takes the tool's name, then its arguments.")
          if (ended === 'replied' && case_id !== undefined) send({ type: 'late', case_id, name })
          const id = ++lastId
          if (!ended) send({ type: 'tool', call, id, name, args: toPlain(args) ?? {} })
          // A call that outlives its run never settles: it must neither enter the next run's trace nor crash that run.
          const { value = null, error } = await new Promise<ToolAnswer>((resolve) => {
            if (!ended) waiting.set(id, (answer) => ended || resolve(answer))
          })
          if (error) throw new SimulatedFault(error)
          return value
        },
        now: () => new Date(clockMs ?? Date.now()),
      }
      return { world, end: (replied) => void (ended = replied ? 'replied' : 'failed') }
    },
    answer(message) {
      waiting.get(message.id)?.(message)
      waiting.delete(message.id)
    },
  }
}
