import * as z from 'zod'
import { jsonValue } from '../../domain/json-value.ts'
import { isObject, type Json, type JsonObject } from '../../domain/json.ts'
import type { ToolCall } from '../../domain/reply.ts'
import { code } from '../../domain/text.ts'
import { parsedIfJson } from '../../expressions/parse-output.ts'
import { pathText } from '../../expressions/syntax.ts'
import { CheckError } from '../oracle.ts'
import { quote } from '../quote.ts'
import type { Difference } from '../values/subset.ts'

export const argsOption = z.record(z.string(), jsonValue)
export const onlyOption = z.boolean().default(false).describe('Whether a call may have no argument besides `args`.')

export function argumentsOf(call: ToolCall): Json {
  if (call.arguments_unknown) throw new CheckError(`The trace does not hold the arguments of ${code(call.name)}.`)
  return parsedIfJson(call.arguments)
}

export function otherArgument(call: ToolCall, args: JsonObject): string | undefined {
  const given = argumentsOf(call)
  return isObject(given) ? Object.keys(given).find((name) => !Object.hasOwn(args, name)) : undefined
}

/** Completes "the call has …". */
export function differenceText({ path, wanted, found }: Difference): string {
  if (path.length === 0) return 'arguments that are not an object'
  const name = code(pathText(path))
  return found === undefined
    ? `no ${name}; expected ${quote(wanted)}`
    : `${name} ${quote(found)}; expected ${quote(wanted)}`
}

/** "Call 3, `refund`,". */
export function callAt(calls: readonly ToolCall[], index: number): string {
  return `Call ${index + 1}, ${code(calls[index]!.name)},`
}
