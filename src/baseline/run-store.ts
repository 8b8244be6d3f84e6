import { createHash } from 'node:crypto'
import fs from 'node:fs'
import readline from 'node:readline'
import { pipeline } from 'node:stream/promises'
import zlib from 'node:zlib'
import { isObject, jsonText, parseJson, type JsonObject } from '../domain/json.ts'
import { messageOf, UsageError } from '../domain/problem.ts'
import type { StoredRun } from '../domain/stored-run.ts'

/** Beside a baseline's file: the runs whose outcomes it holds. */
export function runsFileOf(baselineFile: string): string {
  return `${baselineFile.replace(/\.json$/i, '')}-runs.jsonl.br`
}

/** What a job that gates a change, or a shard, paid for. A later push or a merge starts from it. */
export const CHANGE_RUNS_FILE = 'change-runs.jsonl.br'

const FORMAT = 1

/** The runs of one case stand together and repeat each other, which a wide window turns to account. */
const COMPRESSION = { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 5, [zlib.constants.BROTLI_PARAM_LGWIN]: 24 } }

export interface StoreHeader {
  /** The `created_at` of the baseline that the runs belong to. */
  baseline?: string
}

/** Writes JSON Lines under Brotli: a header, a line for each run, and a digest. The file appears whole or not at all. */
export async function writeRunStore(file: string, header: StoreHeader, lines: Iterable<string>): Promise<void> {
  function* content(): Generator<string> {
    const digest = createHash('sha256')
    yield `${jsonText({ format: FORMAT, ...header })}\n`
    for (const line of lines) {
      digest.update(line)
      yield `${line}\n`
    }
    yield `${jsonText({ sha256: digest.digest('hex') })}\n`
  }
  const draft = `${file}.${process.pid}.partial`
  try {
    await pipeline(content(), zlib.createBrotliCompress(COMPRESSION), fs.createWriteStream(draft))
    fs.renameSync(draft, file)
  } finally {
    fs.rmSync(draft, { force: true })
  }
}

/**
 * Streams the runs of a store. Throws a `UsageError` for one that is damaged, which may show only at its end: act on
 * no run before that.
 */
export async function* readStoredRuns(
  file: string,
  onHeader?: (header: StoreHeader) => void,
): AsyncGenerator<StoredRun> {
  const digest = createHash('sha256')
  const packed = fs.createReadStream(file)
  const unpacked = zlib.createBrotliDecompress()
  packed.on('error', (error) => unpacked.destroy(error)).pipe(unpacked)
  let header: JsonObject | undefined
  try {
    for await (const line of readline.createInterface({ input: unpacked })) {
      const value = parseJson(line)
      if (!isObject(value)) throw new Error('a line is not JSON')
      if (!header) {
        if (value.format !== FORMAT) throw new Error('this version of Passband does not know its format')
        header = value
        onHeader?.(header)
      } else if ('sha256' in value) {
        if (value.sha256 === digest.digest('hex')) return
        throw new Error('its digest does not match')
      } else {
        if (!isStoredRun(value)) throw new Error('a line is not a run')
        digest.update(line)
        yield value
      }
    }
    throw new Error('it ends too early')
  } catch (error) {
    throw new UsageError({
      place: { file },
      message: `The stored runs cannot be read: ${messageOf(error)}.`,
      remedy: 'Delete the file. The next `passband baseline` starts a new one.',
    })
  } finally {
    packed.destroy()
  }
}

export function isStoredRun(value: unknown): value is JsonObject & StoredRun {
  const { id, run } = (value ?? {}) as Partial<StoredRun>
  return typeof id === 'string' && typeof run?.case_id === 'string' && typeof run.outcomes === 'object'
}
