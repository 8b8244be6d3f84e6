import path from 'node:path'
import { isObject, type Json, type JsonObject } from '../../../domain/json.ts'
import { type Place, type Problem, UsageError } from '../../../domain/problem.ts'
import { relativePath } from '../../../domain/relative-path.ts'
import { formatCount, listNames } from '../../../domain/text.ts'
import { type Entry, entryAt } from '../../../files/entry.ts'
import { besideSuite, type Layout, type NewFile } from '../layout.ts'

/** What the parts of a conversion build together. */
export class Conversion {
  readonly models: Record<string, JsonObject> = {}
  readonly files: NewFile[] = []
  readonly layout: Layout
  /** The configuration, which its file names and its `$ref`s are relative to. */
  readonly config: Entry
  readonly dir: string
  readonly #notes = new Map<string, Problem & { places: Set<string> }>()

  constructor(layout: Layout, config: Entry) {
    this.layout = layout
    this.config = config
    this.dir = path.dirname(config.placeOf([]).file)
  }

  /** Each note once, at its first place. */
  get notes(): Problem[] {
    return [...this.#notes.values()].map(({ places: { size }, message, ...rest }) => ({
      ...rest,
      message: size > 1 ? `${message} The same holds in ${formatCount(size)} places.` : message,
    }))
  }

  note(place: Place, message: string, remedy: string): void {
    if (!this.#notes.has(message)) this.#notes.set(message, { place, message, remedy, places: new Set() })
    this.#notes.get(message)!.places.add(JSON.stringify(place))
  }

  /** The step's value or, if it cannot be had, a note that says what was left out. */
  async attempt<Value>(entry: Entry, what: string, step: () => Value | Promise<Value>): Promise<Value | undefined> {
    try {
      return await step()
    } catch (error) {
      if (!(error instanceof Unconvertible || error instanceof UsageError)) throw error
      for (const { message, remedy, ...rest } of error instanceof UsageError ? error.problems : [error]) {
        const place = 'place' in rest && rest.place ? rest.place : entry.placeOf([])
        this.note(place, `${what} was left out. ${message}`, remedy)
      }
      return undefined
    }
  }

  noteOtherKeys(entry: Entry, known: readonly string[]): void {
    const others = Object.keys(fieldsOf(entry.value)).filter((key) => !known.includes(key))
    if (others.length === 0) return
    const message = `${listNames(others, Infinity)} ${others.length === 1 ? 'was' : 'were'} left out.`
    this.note(entry.placeOf([others[0]!]), message, 'If it matters, look for a counterpart in the reference.')
  }

  /** Adds a file beside the suite, once, and returns its name. */
  addFile(role: string, extension: string, text: string): string {
    for (let number = 1; ; number++) {
      const name = besideSuite(this.layout, number === 1 ? role : `${role}-${number}`, extension)
      const file = path.join(this.layout.dir, name)
      const taken = this.files.find((one) => one.file === file)
      if (!taken) this.files.push({ file, text })
      if (!taken || taken.text === text) return name
    }
  }

  /** The absolute path of `file://name`. */
  fileOf(reference: string, dir = this.dir): string {
    return path.resolve(dir, reference.replace(/^file:\/\//, ''))
  }

  /** The same file as the suite names it. */
  fromSuite(reference: string): string {
    const relative = relativePath(this.layout.dir, this.fileOf(reference))
    return relative.startsWith('../') ? relative : `./${relative}`
  }

  /** What a `$ref` into the configuration stands for. Any other entry stands for itself. */
  followed(entry: Entry): Entry {
    const { $ref: pointer } = fieldsOf(entry.value)
    if (typeof pointer !== 'string') return entry
    const found = entryAt(this.config, ...pointer.split('/').slice(1))
    if (pointer.startsWith('#/') && found.value !== null) return found
    throw new Unconvertible(`Its ${listNames([`$ref: ${pointer}`])} is not in this file.`, 'Write it out in place.')
  }
}

export function fieldsOf(value: Json | undefined): Partial<JsonObject> {
  return isObject(value) ? value : {}
}

/** What has no counterpart. Whoever catches it lists it. */
export class Unconvertible extends Error {
  readonly remedy: string

  constructor(message: string, remedy: string) {
    super(message)
    this.remedy = remedy
  }
}
