import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import readline from 'node:readline'
import { jsonText, parseJson } from '../domain/json.ts'
import type { StoredRun } from '../domain/stored-run.ts'
import { isStoredRun, readStoredRuns, type StoreHeader } from './run-store.ts'

/** What memory keeps of a stored run. */
export interface Shelved extends Pick<StoredRun, 'id' | 'side' | 'hash' | 'at' | 'altered'> {
  /** Whether it holds the responses of its model. */
  playable: boolean
  /** Whether it holds anything that a later run could be spared. */
  useful: boolean
  offset: number
  bytes: number
}

/** Stored runs in a file of JSON Lines, any of which can be looked up. A later line replaces one with the same id. */
export class Shelf {
  /** Why a write failed. The runs from then on are not kept. */
  failure: unknown
  readonly #descriptor: number
  readonly #byId = new Map<string, Shelved>()
  /** By side and case, and then by the run's number. */
  readonly #byCase = new Map<string, Shelved[]>()
  #unwritten = ''
  #size: number
  #written: number

  /** Goes on after the first `size` bytes of the file. */
  constructor(descriptor: number, size = 0) {
    this.#descriptor = descriptor
    this.#size = this.#written = size
  }

  /** A shelf that is gone once it is closed, or once the process is. */
  static temporary(): Shelf {
    const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'passband-runs-'))
    const file = path.join(dir, 'runs')
    const shelf = new Shelf(fs.openSync(file, 'a+'))
    fs.rmSync(dir, { recursive: true, force: true })
    return shelf
  }

  /** Throws a `UsageError` if the store is damaged. */
  static async unpack(file: string): Promise<{ shelf: Shelf; header: StoreHeader }> {
    const shelf = Shelf.temporary()
    let header: StoreHeader = {}
    try {
      for await (const stored of readStoredRuns(file, (found) => (header = found))) shelf.add(stored)
      return { shelf, header }
    } catch (error) {
      shelf.close()
      throw error
    }
  }

  /** Opens a file whose runs begin at byte `start`. A line that a killed job left unfinished is cut off. */
  static async reopen(file: string, start: number): Promise<Shelf> {
    const shelf = new Shelf(fs.openSync(file, 'a+'), start)
    const { size } = fs.statSync(file)
    for await (const line of readline.createInterface({ input: fs.createReadStream(file, { start }) })) {
      const stored = parseJson(line)
      if (!isStoredRun(stored) || shelf.#size + Buffer.byteLength(line) >= size) break
      shelf.#index(stored, line)
    }
    fs.truncateSync(file, (shelf.#written = shelf.#size))
    return shelf
  }

  /** The runs that are added in one go are written together, before anything else happens. */
  add(stored: StoredRun): void {
    const line = jsonText(stored)
    if (this.#unwritten === '') queueMicrotask(() => this.#flush())
    this.#unwritten += `${line}\n`
    this.#index(stored, line)
  }

  get(id: string | undefined): Shelved | undefined {
    return this.#ifWritten(this.#byId.get(id ?? ''))
  }

  /** Run number `run` of a case on a side. */
  find(side: string, { id, hash }: { id: string; hash: string }, run: number): Shelved | undefined {
    const found = this.#byCase.get(`${side} ${id}`)?.[run]
    return found?.hash === hash ? this.#ifWritten(found) : undefined
  }

  all(): Shelved[] {
    return [...this.#byId.values()].filter((entry) => this.#ifWritten(entry))
  }

  line({ offset, bytes }: Shelved): string {
    const buffer = Buffer.allocUnsafe(bytes)
    fs.readSync(this.#descriptor, buffer, 0, bytes, offset)
    return buffer.toString()
  }

  read(entry: Shelved): StoredRun {
    return parseJson(this.line(entry)) as unknown as StoredRun
  }

  close(): void {
    this.#flush()
    fs.closeSync(this.#descriptor)
  }

  #index({ id, side, hash, at, altered, run, exchanges, answers }: StoredRun, line: string): void {
    const playable = exchanges !== undefined
    const useful = playable || answers !== undefined
    const entry = { id, side, hash, at, altered, playable, useful, offset: this.#size, bytes: Buffer.byteLength(line) }
    this.#size += entry.bytes + 1
    this.#byId.set(id, entry)
    const key = `${side} ${run.case_id}`
    const ofCase = this.#byCase.get(key) ?? []
    this.#byCase.set(key, ofCase)
    ofCase[run.run] = entry
  }

  #ifWritten(entry: Shelved | undefined): Shelved | undefined {
    if (entry && entry.offset >= this.#written) this.#flush()
    return entry && entry.offset < this.#written ? entry : undefined
  }

  #flush(): void {
    const text = this.#unwritten
    this.#unwritten = ''
    if (text === '' || this.failure) return
    try {
      fs.writeFileSync(this.#descriptor, text)
      this.#written = this.#size
    } catch (error) {
      this.failure = error
    }
  }
}
