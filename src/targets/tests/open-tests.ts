import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Case } from '../../domain/case.ts'
import { canonicalJson, isObject } from '../../domain/json.ts'
import { lazy } from '../../domain/lazy.ts'
import { replyOfTest } from '../../domain/test-result.ts'
import { code, listNames } from '../../domain/text.ts'
import { FaultError } from '../../processes/fault-error.ts'
import type { TestEvent } from '../../processes/test-events.ts'
import type { RunWorld } from '../../world/world-types.ts'
import { classified } from '../open-workers.ts'
import type { Answer, OpenTarget, TargetContext, TestPlace } from '../target.ts'
import { listTests, testFilesReader, type TestInput } from './list-tests.ts'
import { startTests, type TestsEnded } from './start-tests.ts'

interface Waiting {
  input: TestInput
  /** The test's files in the checkout of its case, by their path from `cwd`, where this one has another version. */
  borrowed?: Map<string, string>
  world: RunWorld
  resolve(answer: Answer): void
  reject(error: unknown): void
}

/** Runs are asked for one by one, and the runner is started once for all that come this close together. */
const GATHER_MS = 30
/** Python takes a file of the same size and second for unchanged, and would run the code that it has cached. */
const BORROWED_TIME = new Date('2001-01-01')

/** One runner at a time, since a team's tests may share files or a database. The runner may have workers of its own. */
export function openTests(context: TargetContext): OpenTarget {
  const { spec, suite, host, cwd } = context
  const place: TestPlace = { spec, dir: suite.dir, host }
  const ownTests = lazy(async () => new Map((await listTests(place)).map((test) => [canonicalJson(test.input), test])))
  const filesOf = testFilesReader()
  let queue: Waiting[] = []
  let working: Promise<void> | undefined

  /** A case of another checkout, whose test is new or edited, runs as its own file has it against this application. */
  async function versionOf(testCase: Case, input: TestInput): Promise<Pick<Waiting, 'borrowed'> & { isOff?: boolean }> {
    const { file } = testCase.place
    const isOff = isObject(testCase.metadata) && testCase.metadata.skipped === true
    if (file === path.resolve(cwd, input.file)) return { isOff }
    const own = (await ownTests()).get(canonicalJson(input))
    if (own) return { isOff: own.isOff }
    const home = file.slice(0, -input.file.length)
    const names = [input.file, ...(await filesOf(input.file, path.resolve(home)))]
    return { isOff, borrowed: new Map(names.map((name) => [name, path.join(home, name)])) }
  }

  async function work(): Promise<void> {
    while (queue.length > 0) {
      for (let before = 0; before < queue.length; await sleep(GATHER_MS)) before = queue.length
      let batch = queue.slice(0, 1)
      try {
        // A station tells whose call it sees by the process, which can then run only one test.
        const station = await context.station()
        if (!station) batch = firstOfEach(queue)
        const taken = new Set(batch)
        queue = queue.filter((one) => !taken.has(one))
        station?.attach(batch[0]!.world)
        const ended = await runBatch(batch, station?.env).finally(() => station?.close())
        queue = [...settle(batch, ended), ...queue]
      } catch (error) {
        for (const one of [...batch, ...queue.splice(0)]) one.reject(error)
      }
    }
    working = undefined
  }

  async function runBatch(batch: Waiting[], env?: Record<string, string>): Promise<TestsEnded> {
    const sources = new Map(batch.flatMap(({ borrowed }) => [...(borrowed ?? [])]))
    const files = [...new Set(batch.map(({ input }) => path.resolve(cwd, input.file)))]
    const restores: (() => void)[] = []
    try {
      for (const [name, source] of sources) restores.push(borrow(source, path.resolve(cwd, name)))
      const tests = batch.map(({ input, borrowed }) => ({
        id: input.test,
        params: borrowed && isObject(input.params) ? input.params : undefined,
      }))
      return await startTests({ tests, files }, place, env)
    } finally {
      for (const restore of restores) restore()
    }
  }

  return {
    session: (testCase, world) => ({
      async send({ input }) {
        if (!isObject(input) || typeof input.test !== 'string' || typeof input.file !== 'string')
          throw new FaultError('This case is no test. Give it a `target` of its own.')
        const { borrowed, isOff } = await versionOf(testCase, input as TestInput)
        if (isOff)
          return { reply: replyOfTest({ status: 'failed', message: 'It is marked to be skipped.' }), latencyMs: 0 }
        return new Promise((resolve, reject) => {
          queue.push({ input: input as TestInput, borrowed, world, resolve, reject })
          working ??= work()
        })
      },
    }),
    close: async () => working,
  }
}

/** A runner runs a test once, and sees one version of each file. */
function firstOfEach(queue: Waiting[]): Waiting[] {
  const alike = queue.filter(({ borrowed }) => !borrowed === !queue[0]!.borrowed)
  return [...new Map(alike.toReversed().map((one) => [one.input.test, one])).values()]
}

/** Puts a copy of `source` in the place of `file`, and returns what undoes that. */
function borrow(source: string, file: string): () => void {
  const own = fs.existsSync(file) ? fs.readFileSync(file) : undefined
  fs.mkdirSync(path.dirname(file), { recursive: true })
  fs.copyFileSync(source, file)
  fs.utimesSync(file, BORROWED_TIME, BORROWED_TIME)
  return () => (own ? fs.writeFileSync(file, own) : fs.rmSync(file))
}

/** Answers each run of a batch, and returns those that were only held up by a test that hung. */
function settle(batch: Waiting[], { events, how, timedOut, printed }: TestsEnded): Waiting[] {
  const results = new Map(events.flatMap((event) => (event.type === 'ended' ? [[event.id, event] as const] : [])))
  const running = events.flatMap((event) => (event.type === 'started' && !results.has(event.id) ? event.id : []))
  const unloaded = events.flatMap((event) => (event.type === 'unloaded' ? event.message : [])).join('\n\n')
  const again: Waiting[] = []
  for (const one of batch) {
    const { test } = one.input
    const result = results.get(test)
    if (result) answer(one, result)
    else if (timedOut && running.includes(test)) one.reject(new FaultError(how))
    else if (timedOut && running.length > 0) again.push(one)
    else {
      const why = unloaded ? 'A file of tests could not be loaded.' : how
      const during = running.length > 0 ? ` It was running ${listNames(running)}.` : ''
      const message = `The runner gave no result for ${code(test)}. ${why}${during}`
      one.reject(new FaultError(message, { kind: 'unavailable', detail: unloaded || printed }))
    }
  }
  return again
}

/** A provider's 429 that fails a test is no fault of the application's, and is tried again. */
function answer(waiting: Waiting, result: TestEvent & { type: 'ended' }): void {
  const { error, ...reply } = replyOfTest(result)
  const fault = result.thrown && classified(new FaultError(result.thrown.message, { thrown: result.thrown }))
  if (fault?.fault.kind === 'transient') waiting.reject(fault)
  else if (error) waiting.reject(new FaultError(error.message, error))
  else waiting.resolve({ reply, latencyMs: result.ms ?? 0 })
}
