import fs from 'node:fs'
import path from 'node:path'
import { globSync } from 'tinyglobby'
import * as z from 'zod'
import { Shelf } from '../../baseline/shelf.ts'
import { jsonText, parseJson } from '../../domain/json.ts'
import { UsageError } from '../../domain/problem.ts'
import { relativePath } from '../../domain/relative-path.ts'
import type { Result } from '../../domain/result.ts'
import type { Suite } from '../../domain/suite.ts'
import { code } from '../../domain/text.ts'
import { listPaths } from '../../processes/git.ts'
import { openAtomicFile } from '../../redaction/atomic-file.ts'
import type { Redactor } from '../../redaction/redactor.ts'
import { unwritable } from '../../redaction/unwritable.ts'
import { maskedAgain } from '../../sampling/memory.ts'
import type { JobOptions } from '../job.ts'
import { suiteHash } from '../shards/shard-file.ts'
import type { Prepared } from './prepare.ts'

// The journal holds each run as it finishes. It is removed when the job has ended in order, and else is resumed from.

const JOURNAL_FILE = 'unfinished.jsonl'
const HEADER_BYTES = 4096
/** The target of a job that was killed may go on writing for a moment. */
const DYING_MS = 2000
const NO_CODE = /(^|\/)(\.git|node_modules|__pycache__|\.venv|\.passband)\/|\.(log|out|pid|tmp|db|sqlite3?)$/

const headerSchema = z.object({
  format: z.literal(1),
  job: z.enum(['check', 'baseline']),
  task: z.string().optional(),
  seed: z.int(),
  suite: z.string(),
  commit: z.string().optional(),
  /** The `created_at` of the baseline that the job began with. */
  baseline: z.string(),
  started_ms: z.number(),
})
export type Interrupted = z.infer<typeof headerSchema> & { bytes: number }

export interface Journal {
  shelf: Shelf
  salt: string
  /** Returns whether any runs are kept. */
  close(keep: boolean): boolean
}

/** The job that `--resume` goes on with. Throws a `UsageError` if there is none, or if its runs are of other code. */
export async function interruptedJob(kind: Result['job'], suite: Suite, options: JobOptions): Promise<Interrupted> {
  const file = path.join(options.out, JOURNAL_FILE)
  const refuse = (message: string): never => {
    throw new UsageError({ place: { file }, message, remedy: `Run it afresh, without ${code('--resume')}.` })
  }
  const header = readHeader(file) ?? refuse('There is no interrupted job to resume here.')
  if (header.job !== kind) refuse(`The interrupted job was a ${code(header.job === 'check' ? 'run' : 'baseline')}.`)
  if (header.task !== options.task) refuse('The interrupted job was another command, or had other arguments.')
  if (header.suite !== suiteHash(suite)) refuse('The suite has changed since the job was interrupted.')
  if (header.commit !== options.origin?.commit) refuse('The job was interrupted at another commit.')
  if (options.seed !== undefined && options.seed !== header.seed) refuse(`The job had the seed ${header.seed}.`)
  if (kind === 'check' && header.baseline !== (options.baseline?.created_at ?? ''))
    refuse('The baseline has changed since the job was interrupted.')
  const edited = await editedFile(suite, options.out, header.started_ms, fs.statSync(file).mtimeMs + DYING_MS)
  if (edited) refuse(`${code(relativePath(suite.root, edited))} has changed since the job began.`)
  return header
}

export async function openJournal({ kind, suite, options, seed, redactor, interrupted }: Prepared): Promise<Journal> {
  const file = path.join(options.out, JOURNAL_FILE)
  const { bytes: _, ...header } = interrupted ?? {
    format: 1,
    job: kind,
    task: options.task,
    seed,
    suite: suiteHash(suite),
    commit: options.origin?.commit,
    baseline: options.baseline?.created_at ?? '',
    started_ms: Date.now(),
    bytes: 0,
  }
  const firstLine = `${jsonText(header)}\n`
  let shelf: Shelf
  try {
    fs.mkdirSync(options.out, { recursive: true })
    if (!interrupted) fs.writeFileSync(file, firstLine)
    shelf = await Shelf.reopen(file, interrupted?.bytes ?? Buffer.byteLength(firstLine))
  } catch (error) {
    throw new UsageError(unwritable(file, error))
  }
  return {
    shelf,
    salt: header.baseline,
    close(keep) {
      const isKept = keep && shelf.all().length > 0
      if (isKept && redactor.learnt() > 0) maskAgain(file, firstLine, shelf, redactor)
      shelf.close()
      if (!isKept) fs.rmSync(file, { force: true })
      return isKept
    },
  }
}

function maskAgain(file: string, firstLine: string, shelf: Shelf, redactor: Redactor): void {
  const masked = openAtomicFile(file)
  masked.append(firstLine)
  for (const entry of shelf.all()) masked.append(`${jsonText(maskedAgain(shelf.read(entry), redactor))}\n`)
  masked.commit()
}

function readHeader(file: string): Interrupted | undefined {
  if (!fs.existsSync(file)) return undefined
  const start = Buffer.alloc(HEADER_BYTES)
  const descriptor = fs.openSync(file, 'r')
  fs.readSync(descriptor, start)
  fs.closeSync(descriptor)
  const bytes = start.indexOf('\n') + 1
  const header = headerSchema.safeParse(parseJson(start.toString('utf8', 0, bytes))).data
  return header && { ...header, bytes }
}

/** A file that git tracks or the suite names counts from the job's start. Any other may be its target's own output. */
export async function editedFile(
  suite: Suite,
  out: string,
  startMs: number,
  endMs: number,
): Promise<string | undefined> {
  const listed = (...flags: string[]): Promise<string[]> => listPaths(['ls-files', '-z', ...flags], suite.root)
  const tracked = await listed().catch(() => [])
  const others = await listed('--others', '--exclude-standard').catch(() =>
    globSync('**', { cwd: suite.root, ignore: ['**/node_modules', '**/__pycache__'] }),
  )
  const isNewer = (file: string, ms: number): boolean =>
    !file.startsWith(out + path.sep) && (fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) > ms
  const inRoot = (names: string[]): string[] =>
    names.filter((name) => !NO_CODE.test(name)).map((name) => path.join(suite.root, name))
  const named = new Set([...suite.cases.flatMap(({ files }) => files), ...inRoot(tracked)])
  return [...named].find((file) => isNewer(file, startMs)) ?? inRoot(others).find((file) => isNewer(file, endMs))
}
