import { distance } from 'fastest-levenshtein'
import type { Case } from '../domain/case.ts'
import { isObject, type Json } from '../domain/json.ts'
import type { Notice } from '../domain/notice.ts'
import type { ToolCall } from '../domain/reply.ts'
import { code, plural } from '../domain/text.ts'
import { flipsWarning } from '../oracles/meaning/flips-warning.ts'
import type { LazyMatch } from '../oracles/oracle.ts'

interface Spread {
  property: string
  bound: { min?: number; max?: number }
  count: number
  lowest: number
  highest: number
}

/** Fewer values than this say nothing of their spread. */
const FEWEST_VALUES = 5
const MOST_NAMES = 10_000

function nearlyOneOf(name: string, known: Set<string>): string | undefined {
  if (known.has(name)) return undefined
  const plain = (text: string): string => text.toLowerCase().replaceAll(/[\W_]/g, '') || text
  return [...known].find((other) => distance(plain(name), plain(other)) <= (name.length > 5 ? 2 : 1))
}

/** Far is more than three times the spread of the values, and more than a quarter of the nearest one. */
function isFar(bound: number | undefined, edge: number, { lowest, highest }: Spread): boolean {
  // Zero is rarely a tolerance: it says that a number cannot be negative.
  if (bound === undefined || bound === 0) return false
  const gap = Math.abs(bound - edge)
  return gap > 3 * (highest - lowest) && gap > Math.abs(edge) / 4
}

/** Watches a job for checks that cannot fail: a misspelt path or name, or a bound that nothing comes near. */
export class Watch {
  /** By property or metric, then by path: whether any run had a value there. */
  readonly #paths = new Map<string, Map<string, boolean>>()
  readonly #metrics = new Map<string, boolean>()
  readonly #named = { tool: new Map<string, Set<string>>(), argument: new Map<string, Set<string>>() }
  readonly #known = { tool: new Set<string>(), argument: new Set<string>() }
  readonly #spreads = new Map<string, Spread>()
  readonly #verdicts = new Map<string, boolean>()
  readonly #notices = new Map<string, Notice>()

  pathsOf(property: string): Map<string, boolean> {
    if (!this.#paths.has(property)) this.#paths.set(property, new Map())
    return this.#paths.get(property)!
  }

  metric(name: string, value: Json | undefined): void {
    if (!this.#metrics.get(name)) this.#metrics.set(name, value !== undefined)
  }

  names(property: string, { tools = [], arguments: args = [] }: { tools?: string[]; arguments?: string[] }): void {
    for (const [named, names] of [
      [this.#named.tool, tools],
      [this.#named.argument, args],
    ] as const) {
      for (const name of names) named.set(name, (named.get(name) ?? new Set()).add(property))
    }
  }

  tools({ tools }: Case): void {
    for (const [name, { parameters }] of Object.entries(tools)) this.#know(name, parameters?.properties)
  }

  calls(calls: readonly ToolCall[] = []): void {
    if (this.#named.tool.size + this.#named.argument.size === 0) return
    for (const call of calls) this.#know(call.name, call.arguments)
  }

  #know(tool: string, args: Json | undefined): void {
    if (this.#known.tool.size + this.#known.argument.size > MOST_NAMES) return
    this.#known.tool.add(tool)
    if (isObject(args)) for (const name in args) this.#known.argument.add(name)
  }

  bounded(property: string, { value, min, max }: NonNullable<LazyMatch['bounded']>): void {
    const key = `${min} ${max} ${property}`
    const spread = this.#spreads.get(key)
    if (!spread)
      return void this.#spreads.set(key, { property, bound: { min, max }, count: 1, lowest: value, highest: value })
    spread.count++
    spread.lowest = Math.min(spread.lowest, value)
    spread.highest = Math.max(spread.highest, value)
  }

  /** A judge's verdict on a blocking property. `asked` is a digest of all that it saw. */
  judged(property: string, asked: string, matches: boolean): void {
    const key = `${asked} ${property}`
    if (this.#verdicts.get(key) === !matches)
      this.#notices.set(`flips ${property}`, flipsWarning(property, 'on the same reply in this job'))
    else if (this.#verdicts.size < MOST_NAMES) this.#verdicts.set(key, matches)
  }

  caveat(property: string, { message, remedy }: Pick<Notice, 'message' | 'remedy'>): void {
    const notice = { kind: 'partly_checked', property, message: `${code(property)} passed, but ${message}`, remedy }
    this.#notices.set(`caveat ${property}`, notice)
  }

  skipped(property: string, why: string): void {
    const message = `${code(property)} was left unchecked on some runs. ${why}`
    this.#notices.set(`skipped ${property}`, { kind: 'not_checked', property, message })
  }

  warnings(): Notice[] {
    return [
      ...this.#notices.values(),
      ...this.#pathWarnings(),
      ...this.#nameWarnings('tool'),
      ...this.#nameWarnings('argument'),
      ...this.#boundWarnings(),
    ]
  }

  *#pathWarnings(): Generator<Notice> {
    const remedy = 'Check its spelling against a reply in `runs.jsonl`.'
    for (const [property, paths] of this.#paths) {
      for (const [path, seen] of paths) {
        if (!seen)
          yield {
            kind: 'path_never_found',
            property,
            message: `No run had ${code(path)}, the path of ${code(property)}.`,
            remedy,
          }
      }
    }
    for (const [name, seen] of this.#metrics) {
      if (!seen)
        yield { kind: 'metric_never_found', message: `No run gave a value for the metric ${code(name)}.`, remedy }
    }
  }

  *#nameWarnings(kind: 'tool' | 'argument'): Generator<Notice> {
    for (const [name, properties] of this.#named[kind]) {
      const meant = nearlyOneOf(name, this.#known[kind])
      if (meant === undefined) continue
      for (const property of properties) {
        const message = `${code(property)} names the ${kind} ${code(name)}, which no run used.`
        yield { kind: `${kind}_nearly_known`, property, message, remedy: `Did you mean ${code(meant)}?` }
      }
    }
  }

  *#boundWarnings(): Generator<Notice> {
    const told = new Set<string>()
    for (const spread of this.#spreads.values()) {
      const { property, bound, count, lowest, highest } = spread
      const { min = -Infinity, max = Infinity } = bound
      if (count < FEWEST_VALUES || told.has(property) || lowest < min || highest > max) continue
      const far = [
        isFar(bound.min, lowest, spread) && `min: ${min}`,
        isFar(bound.max, highest, spread) && `max: ${max}`,
      ]
      const bounds = far.flatMap((text) => (text ? code(text) : []))
      if (bounds.length === 0) continue
      told.add(property)
      const observed = `${plural(count, 'value')} ${lowest === highest ? `of ${lowest}` : `from ${lowest} to ${highest}`}`
      yield {
        kind: 'bound_far_from_observed',
        property,
        message: `${code(property)} has ${bounds.join(' and ')}, far from anything observed: ${observed}.`,
        remedy:
          'So wide a bound catches little. Move it to just outside the spread, unless the product really accepts this much.',
      }
    }
  }
}
