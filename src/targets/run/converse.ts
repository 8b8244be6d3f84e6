import { randomUUID } from 'node:crypto'
import type { Reply, ToolCall } from '../../domain/reply.ts'
import type { Request, TextMessage } from '../../domain/request.ts'
import type { Run, Turn } from '../../domain/run.ts'
import { FaultError } from '../../processes/fault-error.ts'
import { ReplyError } from '../../traces/message.ts'
import { requireAnswer } from '../../traces/read-reply.ts'
import type { Attempt, RunWorld } from '../../world/world-types.ts'
import { withFiles } from '../file-inputs.ts'
import type { Session, TargetContext } from '../target.ts'
import { joinTurns, roundMs, textsOf, withoutEarlierCalls, withoutEarlierUsage } from './join-turns.ts'

export interface Attempted {
  /** After a failure: what is known to have happened. */
  reply: Reply & Pick<Run, 'turns' | 'latency_ms'>
  failure?: FaultError | undefined
}

export interface Line {
  session: Session
  world: RunWorld
  dir: string
  prompt?: TargetContext['prompt']
  /** Waits for the rate limit. */
  pace?: (() => Promise<void>) | undefined
}

/** Anything else is cancellation, or a bug of ours. */
export function asFailure(error: unknown): FaultError {
  if (error instanceof FaultError) return error
  if (error instanceof ReplyError) return new FaultError(error.message)
  throw error
}

/** `reported` gathers the calls that the application has told of in its conversation. */
async function exchange(
  request: Request,
  { session, world, dir, pace }: Line,
  reported: ToolCall[] = [],
): Promise<Attempted> {
  if (pace) await pace()
  const user = request.messages?.at(-1)?.content ?? ''
  let completed: Attempted['reply'] | undefined
  try {
    const { reply, latencyMs } = await session.send(world.request({ ...request, input: withFiles(request.input, dir) }))
    const own = (request.turn ?? 1) > 1 ? withoutEarlierUsage(withoutEarlierCalls(reply, user, reported), user) : reply
    for (const call of own.tool_calls ?? []) reported.push(call)
    completed = { ...world.complete(own), latency_ms: roundMs(latencyMs) }
    requireAnswer(completed)
    return { reply: completed }
  } catch (error) {
    const failure = asFailure(error)
    if (completed) return { failure, reply: { ...completed, output: undefined } }
    return { failure, reply: world.complete(withoutEarlierCalls(session.partial ?? {}, user, reported)) }
  }
}

/** Sends a case's request, or each of its turns. */
export async function converse({ case: testCase, run, seed }: Attempt, line: Line): Promise<Attempted> {
  const { id, input, environment, context, turns: script } = testCase
  const request: Request = { case_id: id, run, seed, input: input ?? null, environment }
  if (context) request.context = context
  if (line.prompt) request.prompt = line.prompt(request.input)
  if (!script) return exchange(request, line)

  // Not derived from the seed: a server must never continue the session of an earlier attempt or job.
  const session = randomUUID()
  const turns: Turn[] = []
  const reported: ToolCall[] = []
  let history: TextMessage[] = []
  for (const user of script) {
    const messages = history.concat({ role: 'user', content: user })
    const next = { ...request, input: input === undefined ? user : input, turn: turns.length + 1, session, messages }
    const { reply, failure } = await exchange(next, line, reported)
    turns.push({ user, ...reply })
    history = history.concat(textsOf(turns.slice(-1)))
    if (failure || line.world.fault) return { reply: joinTurns(turns), failure }
  }
  return { reply: joinTurns(turns) }
}
