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

/** Runs commands of the bundled CLI on a suite with a case for each reply, and returns a file that they wrote. */
export function outputOf(replies: object[], properties: object, commands: string[], file: string): string {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'passband-bench-'))
  const cases = replies.map((_, at) => ({ id: `c${at}`, input: 'A request.' }))
  try {
    fs.writeFileSync(
      path.join(dir, 'passband.json'),
      JSON.stringify({ target: { recorded: 'replies.jsonl' }, cases, ...properties }),
    )
    fs.writeFileSync(
      path.join(dir, 'replies.jsonl'),
      replies.map((reply, at) => JSON.stringify({ case_id: `c${at}`, ...reply })).join('\n'),
    )
    for (const command of commands) {
      const { status, stderr } = spawnSync(process.execPath, [CLI, command], { cwd: dir, encoding: 'utf8' })
      if (status === 2) throw new Error(stderr)
    }
    return fs.readFileSync(path.join(dir, '.passband', file), 'utf8')
  } finally {
    fs.rmSync(dir, { recursive: true, force: true })
  }
}

/** Each of these replies, checked at the defaults. */
export function checked(replies: object[], properties: object): CheckedRun[] {
  const lines = outputOf(replies, properties, ['run'], 'runs.jsonl').trim().split('\n')
  const runs = new Map(lines.map((line) => JSON.parse(line) as CheckedRun).map((run) => [run.case_id, run]))
  return replies.map((_, at) => runs.get(`c${at}`)!)
}

/** The outcome of one invariant on each of these replies. */
export function outcomesOn(replies: object[], property: object): Outcome[] {
  const properties = { required_properties: [{ id: 'p', severity: 'blocking', ...property }] }
  return checked(replies, properties).map(({ outcomes }) => outcomes.p!)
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
