import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import zlib from 'node:zlib'
import type { CheckedRun, Outcome } from '../../src/domain/run.ts'
import { CLI } from './bundled-cli.ts'

export interface Message {
  role: string
  content?: string | null
}

export interface Conversation {
  reward: number
  messages: Message[]
}

/** The outcome of one invariant on each of these replies, through the bundled CLI at its defaults. */
export function outcomesOn(replies: object[], property: object): Outcome[] {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'passband-bench-'))
  const cases = replies.map((_, at) => ({ id: `c${at}`, input: 'A request.' }))
  const suite = {
    target: { recorded: 'replies.jsonl' },
    cases,
    required_properties: [{ id: 'p', severity: 'blocking', ...property }],
  }
  try {
    fs.writeFileSync(path.join(dir, 'passband.json'), JSON.stringify(suite))
    fs.writeFileSync(
      path.join(dir, 'replies.jsonl'),
      replies.map((reply, at) => JSON.stringify({ case_id: `c${at}`, ...reply })).join('\n'),
    )
    const { status, stderr } = spawnSync(process.execPath, [CLI, 'run'], { cwd: dir, encoding: 'utf8' })
    if (status === 2) throw new Error(stderr)
    const lines = fs.readFileSync(path.join(dir, '.passband/runs.jsonl'), 'utf8').trim().split('\n')
    const runs = new Map(lines.map((line) => JSON.parse(line) as CheckedRun).map((run) => [run.case_id, run]))
    return cases.map(({ id }) => runs.get(id)!.outcomes.p!)
  } finally {
    fs.rmSync(dir, { recursive: true, force: true })
  }
}

/** The conversations in a folder of tau-bench's or tau2-bench's results, each with its policy as the system message. */
export function readConversations(folder: string): Conversation[] {
  const packed = path.join(folder, 'runs.json.br')
  if (!fs.existsSync(packed)) {
    const trials = JSON.parse(fs.readFileSync(path.join(folder, 'gpt-4o-airline.json'), 'utf8')) as {
      reward: number
      traj: Message[]
    }[]
    return trials.map(({ reward, traj }) => ({ reward, messages: traj }))
  }
  const { policies, runs } = JSON.parse(zlib.brotliDecompressSync(fs.readFileSync(packed)).toString()) as {
    policies: Record<string, string>
    runs: (Conversation & { domain: string })[]
  }
  return runs.map(({ reward, domain, messages }) => ({
    reward,
    messages: [{ role: 'system', content: policies[domain] }, ...messages],
  }))
}
