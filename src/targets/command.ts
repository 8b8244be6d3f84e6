import path from 'node:path'
import { embeddedJson, type Json, jsonText } from '../domain/json.ts'
import { UsageError } from '../domain/problem.ts'
import { code } from '../domain/text.ts'
import { childEnv } from '../processes/child-env.ts'
import { FaultError } from '../processes/fault-error.ts'
import { findProgram } from '../processes/find-program.ts'
import { runProgram } from '../processes/run-program.ts'
import { commandText } from '../processes/start-process.ts'
import { knownCalls } from '../traces/known-calls.ts'
import { looksStreamed } from './http/read-stream.ts'
import { filesInCommand } from './inspect-file.ts'
import { leftRunning } from './open-workers.ts'
import { readReturned } from './read-returned.ts'
import { argvSchema } from './setting-schemas.ts'
import { defineTarget, type OpenTarget, type Session, type TargetContext } from './target.ts'

export const commandTarget = defineTarget({
  name: 'command',
  options: argvSchema.describe(
    'A program and its arguments, started for each call. It reads the request from stdin, and prints its reply.',
  ),
  inspect: (argv, { dir }, { cwd = '' }) => ({ files: filesInCommand(argv, path.resolve(dir, cwd)) }),
  open: openCommand,
})

function valueOf(stdout: string): Json | undefined {
  const text = stdout.replace(/^\uFEFF/, '')
  if (text.trim() === '') return undefined
  if (looksStreamed(text)) return text
  return embeddedJson(text) ?? text.replace(/\r?\n$/, '')
}

async function openCommand(argv: string[], context: TargetContext): Promise<OpenTarget> {
  const { spec, host, cwd } = context
  const [name = '', ...args] = argv
  const env = childEnv(host, spec.env)
  const program = findProgram(name, cwd, env)
  if (!program) {
    throw new UsageError({
      message: `The program ${code(name)} was not found, or is not executable.`,
      remedy: /\s/.test(name)
        ? 'Give each argument as an item of the list. Try: command: [node, app.js]'
        : 'Install it before this step, or give its path from the working directory. A script needs `chmod +x`.',
    })
  }

  return {
    async session(_, world) {
      const station = await context.station()
      station?.attach(world)
      const options = { cwd, env: { ...env, ...station?.env }, signal: host.signal, timeoutMs: spec.timeoutMs }
      const session: Session = {
        async send(request) {
          const finished = await runProgram([program, ...args], `${jsonText(request)}\n`, options)
          const { exit, stopped, stdout, stderrTail } = finished
          if (finished.leftProcesses) context.warn(leftRunning(name, 'processes'))
          if (exit.code === 0 && !stopped)
            return { reply: readReturned(valueOf(stdout), session), latencyMs: finished.ms }
          session.partial = knownCalls(valueOf(stdout))
          const message = stopped ?? `${code(commandText(argv))} ${exit.how}.`
          throw new FaultError(message, { detail: stderrTail || stdout })
        },
        end: () => station?.close(),
      }
      return session
    },
  }
}
