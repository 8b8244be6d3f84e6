import path from 'node:path'
import { ground, type Unsupported } from '../../../src/facts/ground.ts'
import { printTable, readJson, share } from './figures.ts'

interface Trial {
  reward: number
  traj: { role: string; content?: string | null }[]
}

/** Each thing that the agent says, held against the policy, the customer's words and the tools' results so far. */
function accusationsByTurn({ traj }: Trial, derived: boolean): Unsupported[][] {
  return traj.flatMap(({ role, content }, at) => {
    if (role !== 'assistant' || !content) return []
    const sources = traj.slice(0, at).filter((message) => message.role !== 'assistant')
    return [
      ground(
        content,
        sources.map((message) => message.content ?? null),
        { derived },
      ).unsupported,
    ]
  })
}

function readTrials(folder: string): Trial[] {
  return readJson<Trial[]>(path.join(folder, 'gpt-4o-airline.json'))
}

export function benchTau(folder: string): void {
  const passing = readTrials(folder).filter(({ reward }) => reward === 1)
  const rows = [false, true].map((derived) => {
    const runs = passing.map((trial) => accusationsByTurn(trial, derived).map((turn) => turn.length > 0))
    const turns = runs.flat()
    return [
      `derived: ${derived}`,
      share(runs.filter((run) => run.includes(true)).length, runs.length),
      share(turns.filter(Boolean).length, turns.length),
    ]
  })
  printTable("tau-bench's passing runs", ['option', 'runs accused', 'turns accused'], rows)
}
