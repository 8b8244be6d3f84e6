import { asText, canonicalJson, isObject, type Json, type JsonObject } from '../../domain/json.ts'
import { ownValue } from '../../domain/own-value.ts'
import { clip, code, listNames } from '../../domain/text.ts'
import { effectOf } from '../../oracles/list.ts'
import type { Effect } from '../../oracles/oracle.ts'
import { type Edit, weakening } from './edit.ts'

type Value = Json | undefined

const SCHEMA_KEYWORDS: Record<string, Effect> = {
  minimum: 'lower_bound',
  exclusiveMinimum: 'lower_bound',
  minLength: 'lower_bound',
  minItems: 'lower_bound',
  minContains: 'lower_bound',
  minProperties: 'lower_bound',
  maximum: 'upper_bound',
  exclusiveMaximum: 'upper_bound',
  maxLength: 'upper_bound',
  maxItems: 'upper_bound',
  maxContains: 'upper_bound',
  maxProperties: 'upper_bound',
  enum: 'allowed_or_all',
  type: 'allowed_or_all',
  required: 'checked',
  uniqueItems: 'tightening_flag',
}

interface Option {
  name: string
  before: Value
  after: Value
  /** A forbidden property is weakened by matching fewer runs, and a required one by matching more. */
  forbidden: boolean
}

/** The options whose new value lets a run pass that would have failed. */
export function loosenedOptions(oracle: string, before: JsonObject, after: JsonObject, forbidden: boolean): Edit[] {
  return pairs(before, after, '', forbidden).flatMap((option) => {
    const effect = effectOf(oracle, option.name)
    return effect ? loosened(effect, option) : []
  })
}

function pairs(before: Value, after: Value, prefix: string, forbidden: boolean): Option[] {
  const old = isObject(before) ? before : {}
  const now = isObject(after) ? after : {}
  return Object.keys({ ...old, ...now })
    .map((key) => ({ name: `${prefix}${key}`, before: ownValue(old, key), after: ownValue(now, key), forbidden }))
    .filter((option) => option.before === undefined || option.after === undefined || !same(option.before, option.after))
}

function same(a: Json, b: Json): boolean {
  return canonicalJson(a) === canonicalJson(b)
}

function loosened(effect: Effect, option: Option): Edit[] {
  switch (effect) {
    case 'lower_bound':
      return movedBound(option, -1)
    case 'upper_bound':
      return movedBound(option, 1)
    case 'allowed':
    case 'allowed_or_all':
    case 'checked':
    case 'checked_or_all':
      return changedSet(option, effect.startsWith('allowed') !== option.forbidden, effect.endsWith('_or_all'))
    case 'json_schema':
      return loosenedSchema(option)
    case 'conditions':
      return changedConditions(option)
    default:
      return switchedFlag(option, (effect === 'loosening_flag') !== option.forbidden)
  }
}

function movedBound({ name, before, after, forbidden }: Option, outwards: 1 | -1): Edit[] {
  const valueOf = (bound: Value): number => (bound === undefined ? outwards * Infinity : numberOf(bound))
  const growth = (valueOf(after) - valueOf(before)) * outwards
  const letsMorePass = forbidden ? growth < 0 : growth > 0
  if (!letsMorePass) return []
  if (after === undefined) return [weakening('bound_widened', `lost its ${code(name)} of ${show(before)}`)]
  const from = before === undefined ? 'none' : show(before)
  return [weakening('bound_widened', `lets more pass: ${code(name)} went from ${from} to ${show(after)}`)]
}

function numberOf(value: Json): number {
  return typeof value === 'number' || (typeof value === 'string' && value.trim() !== '') ? Number(value) : Number.NaN
}

function changedSet({ name, before, after, forbidden }: Option, growthWeakens: boolean, absentIsAll: boolean): Edit[] {
  // A mapping, such as the valid transitions from each state, has a set under each key.
  if (isObject(before) && isObject(after)) {
    return pairs(before, after, `${name}.`, forbidden).flatMap((part) => changedSet(part, growthWeakens, false))
  }
  const [smaller, larger] = growthWeakens ? [before, after] : [after, before]
  const kind = growthWeakens ? 'allowed_set_grown' : 'checked_set_shrunk'
  if (absentIsAll && smaller === undefined) return []
  if (absentIsAll && larger === undefined) {
    const limit = `${code(name)} to ${listItems([smaller!].flat())}`
    return [weakening(kind, growthWeakens ? `no longer limits ${limit}` : `now limits ${limit}`)]
  }
  if ([before, after].some((set) => typeof set === 'boolean' || (typeof set === 'string' && set.includes('{{'))))
    return []
  const kept = new Set([smaller ?? []].flat().map(canonicalJson))
  const items = [larger ?? []].flat().filter((item) => !kept.has(canonicalJson(item)))
  if (items.length === 0) return []
  return [weakening(kind, `${growthWeakens ? 'now allows' : 'no longer checks'} ${listItems(items)} in ${code(name)}`)]
}

function switchedFlag({ name, before, after }: Option, onWeakens: boolean): Edit[] {
  if ((before === true) === (after === true) || (after === true) !== onWeakens) return []
  return [weakening('option_loosened', `lets more pass: ${code(name)} was switched ${onWeakens ? 'on' : 'off'}`)]
}

function changedConditions({ name, before, after, forbidden }: Option): Edit[] {
  if (typeof before === 'string' || typeof after === 'string') return []
  const keys = pairs(before, after, '', forbidden)
    .filter((argument) => (forbidden ? argument.before : argument.after) === undefined)
    .map((argument) => argument.name)
  if (keys.length === 0) return []
  const text = forbidden ? `now also needs ${listNames(keys)}` : `no longer checks ${listNames(keys)}`
  return [weakening('checked_set_shrunk', `${text} in ${code(name)}`)]
}

/** An inline JSON Schema, keyword by keyword. */
function loosenedSchema({ name, before, after, forbidden }: Option): Edit[] {
  if (typeof before === 'string' || typeof after === 'string') return []
  return pairs(before, after, `${name}.`, forbidden).flatMap((option) => {
    const keyword = option.name.slice(name.length + 1)
    if (keyword === 'items') return loosenedSchema(option)
    if (keyword === 'properties' || keyword === '$defs' || keyword === 'definitions') {
      return pairs(option.before, option.after, `${option.name}.`, forbidden).flatMap(loosenedSchema)
    }
    if (keyword === 'additionalProperties') {
      return switchedFlag({ ...option, before: option.before !== false, after: option.after !== false }, !forbidden)
    }
    const effect = ownValue(SCHEMA_KEYWORDS, keyword)
    return effect ? loosened(effect, option) : []
  })
}

function show(value: Value): string {
  return typeof value === 'number' ? String(value) : code(clip(asText(value), 60))
}

function listItems(items: Json[]): string {
  return listNames(items.map(asText))
}
