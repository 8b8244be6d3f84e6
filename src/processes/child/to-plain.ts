import type { Json, JsonObject } from '../../domain/json.ts'
import { LIMITS } from '../../domain/limits.ts'
import { aiSdkEssence, finishedStream, isAiSdkResult } from './sdk-results.ts'

type Fields = Record<string, unknown>

interface Walk {
  above: Set<object>
  left: number
}

/** No reply within the size limit has more values than this. */
const MAX_VALUES = LIMITS.replyBytes / 2

function isInstance(value: unknown): value is Fields {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return false
  const prototype: unknown = Object.getPrototypeOf(value)
  return prototype !== null && Object.getPrototypeOf(prototype) !== null
}

const isThenable = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as Fields | null | undefined)?.then === 'function'

const isUnread = (value: object): boolean =>
  Symbol.asyncIterator in value || (Symbol.iterator in value && typeof (value as Fields).next === 'function')

function publicNames(instance: Fields): string[] {
  const names = Object.keys(instance)
  for (
    let owner = Object.getPrototypeOf(instance);
    Object.getPrototypeOf(owner);
    owner = Object.getPrototypeOf(owner)
  ) {
    const descriptors = Object.entries(Object.getOwnPropertyDescriptors(owner))
    for (const [name, descriptor] of descriptors) if ('get' in descriptor) names.push(name)
  }
  return names.filter((name) => !/^(_|lc_)/.test(name))
}

/** An instance's public data, its getters' included: the Vercel AI SDK keeps its results in those. */
function fieldsOf(instance: Fields): Fields {
  const fields: Fields = {}
  for (const name of publicNames(instance)) {
    try {
      fields[name] = instance[name]
      // Reading a getter may start a promise whose failure nobody waits for.
      if (fields[name] instanceof Promise) fields[name].catch(() => {})
    } catch {
      // A getter throws for a part that this result lacks.
    }
  }
  return fields
}

/** A stand-in made of plain data for an instance of a class. */
function unwrap(instance: Fields): unknown {
  if (instance instanceof Map) return Object.fromEntries(instance)
  if (instance instanceof Set) return [...instance]
  if (instance instanceof Uint8Array) return Buffer.from(instance).toString('base64')
  if (ArrayBuffer.isView(instance)) return Array.from(instance as unknown as Iterable<number>)
  if (instance instanceof Error) return { name: instance.name, message: instance.message }
  if (isThenable(instance) || Symbol.asyncIterator in instance) return undefined
  if (isAiSdkResult(instance)) return aiSdkEssence(instance)
  // A LangChain message gets the shape that it has in Python, instead of its recipe for rebuilding itself.
  if (typeof instance._getType === 'function') return { ...fieldsOf(instance), type: instance._getType() }
  if (typeof instance.toJSON === 'function' && !('lc_kwargs' in instance)) return instance.toJSON()
  return fieldsOf(instance)
}

function convertObject(value: object, walk: Walk, native: boolean): Json | undefined {
  if (Array.isArray(value)) return Array.from(value, (item) => convert(item, walk, native) ?? null)
  if (!native && isThenable(value)) throw new Error('The reply holds a promise. Put `await` before it.')
  if (!native && isUnread(value))
    throw new Error('The reply holds an iterator or a stream. Collect it into a list or a text first.')
  if (isInstance(value)) return convert(unwrap(value), walk, true)
  const fields = value as Fields
  if (typeof fields.toJSON === 'function') return convert(fields.toJSON(), walk, true)
  const plain = Object.create(null) as JsonObject
  for (const key of Object.keys(fields)) {
    const item = convert(fields[key], walk, native)
    if (item !== undefined) plain[key] = item
  }
  return plain
}

/** Inside a library's object (`native`), what JSON cannot hold is left out. In the user's own data it is a mistake. */
function convert(value: unknown, walk: Walk, native: boolean): Json | undefined {
  if (--walk.left < 0) throw new Error(`The reply is larger than the limit of ${LIMITS.replyBytes / 2 ** 20} MiB.`)
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value)
  if (typeof value === 'function' || typeof value === 'symbol') return undefined
  if (typeof value !== 'object' || value === null) return value as Json | undefined
  if (walk.above.has(value) || walk.above.size > LIMITS.depth) {
    if (native) return undefined
    throw new Error(
      `The reply ${walk.above.has(value) ? 'refers to itself' : `is nested past the limit of ${LIMITS.depth} levels`}.`,
    )
  }
  walk.above.add(value)
  const plain = convertObject(value, walk, native)
  walk.above.delete(value)
  return plain
}

/** A value as JSON data, the results of SDKs and agent frameworks included. */
export function toPlain(value: unknown): Json | undefined {
  return convert(value, { above: new Set(), left: MAX_VALUES }, false)
}

async function drain(stream: AsyncIterable<unknown>): Promise<unknown> {
  const pieces: unknown[] = []
  for await (const piece of stream) pieces.push(piece)
  if (pieces.every((piece) => typeof piece === 'string')) return pieces.join('')
  return pieces.every((piece) => piece instanceof Uint8Array) ? Buffer.concat(pieces).toString() : pieces
}

/** JSON has no `undefined`, so the rest of such a reply would be taken for its output. */
function withoutLostOutput(value: unknown): unknown {
  const fields = Object(value) as Fields
  const isLost = 'output' in fields && (fields.output ?? fields.messages ?? fields.tool_calls) === undefined
  if (isLost && fields.output !== null) throw new Error("The reply's `output` is undefined.")
  return value
}

/** Waits for a result that is still arriving: a stream, or an instance whose fields are promises. */
export async function settled(value: unknown): Promise<unknown> {
  if (!isInstance(value)) return withoutLostOutput(value)
  if (typeof value.text === 'function' && typeof value.status === 'number' && 'bodyUsed' in value) {
    const response = value as unknown as Response
    const { status, headers } = response
    return { $response: { status, headers: Object.fromEntries(headers), text: await response.text() } }
  }
  const finished = finishedStream(value)
  if (finished) return finished
  if (Symbol.asyncIterator in value) return drain(value as unknown as AsyncIterable<unknown>)
  const fields = fieldsOf(value)
  const promised = Object.keys(fields).filter((name) => isThenable(fields[name]))
  if (promised.length === 0) return value
  const results = await Promise.allSettled(promised.map((name) => Promise.resolve(fields[name])))
  const failed = results.filter((result) => result.status === 'rejected')
  if (failed.length === results.length) throw failed[0]!.reason
  results.forEach((result, index) => {
    fields[promised[index]!] = result.status === 'fulfilled' ? result.value : undefined
  })
  return Object.assign(new (class Settled {})(), fields)
}
