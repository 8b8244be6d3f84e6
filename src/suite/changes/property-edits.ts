import { canonicalJson, isObject, type JsonObject } from '../../domain/json.ts'
import { ownValue } from '../../domain/own-value.ts'
import { code, listNames } from '../../domain/text.ts'
import { oracleNamed } from '../../oracles/list.ts'
import { draftOptions } from '../../oracles/property-options.ts'
import { type Edit, harmless, weakening } from './edit.ts'
import { loosenedOptions } from './loosened-options.ts'
import type { StoredProperty } from './snapshot-schema.ts'

/** A property, with the model that each name in the suite's `models` stood for. */
export interface Side {
  property: StoredProperty
  models: Record<string, string>
}

const STARTS_AFRESH = 'and is not compared until the baseline has it'

export function propertyEdits(before: Side, after: Side): Edit[] {
  const [old, now] = [before.property, after.property]
  const isRedefined = old.hash !== now.hash || hasNewTurn(old, now)
  return [...enforcementEdits(old, now), ...(isRedefined ? definitionEdits(before, after) : [])]
}

function enforcementEdits(old: StoredProperty, now: StoredProperty): Edit[] {
  const edits: Edit[] = []
  if (old.severity === 'blocking' && now.severity !== 'blocking') {
    edits.push(weakening('severity_lowered', 'was lowered from blocking to distributional'))
  }
  if (old.severity !== 'blocking' && now.severity === 'blocking') {
    edits.push(harmless('severity_raised', 'was raised from distributional to blocking'))
  }
  if (old.enforce && !now.enforce) edits.push(weakening('enforce_off', 'is no longer enforced'))
  if (!old.enforce && now.enforce) edits.push(harmless('enforce_on', 'is now enforced'))

  if (old.require && now.severity !== 'blocking' && old.require.share > (now.require?.share ?? 0)) {
    const floor = code(old.require.text)
    const text = now.require
      ? `had its floor lowered from ${floor} to ${code(now.require.text)}`
      : `lost its floor of ${floor}`
    edits.push(weakening('floor_lowered', text))
  }
  if ((old.min_agreement ?? 0) > (now.min_agreement ?? 0)) {
    const text =
      now.min_agreement === undefined
        ? 'is no longer held to its labels'
        : `must agree less with its labels: ${now.min_agreement}, from ${old.min_agreement}`
    edits.push(weakening('calibration_lowered', text))
  }
  return edits
}

function definitionEdits(before: Side, after: Side): Edit[] {
  const [old, now] = [before.property, after.property]
  if (old.forbidden !== now.forbidden) {
    const inverted = old.oracle === now.oracle && canonicalJson(old.options) === canonicalJson(now.options)
    const text = now.forbidden ? 'is now forbidden, and was required' : 'is now required, and was forbidden'
    return [{ kind: inverted ? 'property_inverted' : 'property_redefined', weakens: inverted, text }]
  }
  const loosened = [...optionEdits(old, now), ...turnEdits(old, now)]
  const judged = judgeEdits(before, after)
  if (loosened.length + judged.length > 0) return [...loosened, ...judged]
  return [harmless('property_redefined', `${whatDiffers(old, now)}, ${STARTS_AFRESH}`)]
}

/** `limits` are one case's values for the options that are templates. */
export function optionEdits(old: StoredProperty, now: StoredProperty, limits?: [JsonObject?, JsonObject?]): Edit[] {
  const [before, after] = [asOneOf(old), asOneOf(now)]
  if (before.oracle !== after.oracle || old.forbidden !== now.forbidden) return []
  if (old.oracle === 'equals' && now.oracle === 'equals') return []
  const options = [
    { ...withDefaults(before), ...limits?.[0] },
    { ...withDefaults(after), ...limits?.[1] },
  ] as const
  const reason = reasonOf(now) === reasonOf(old) ? undefined : reasonOf(now)
  return loosenedOptions(after.oracle, ...options, now.forbidden).map((edit) =>
    reason && edit.kind === 'bound_widened'
      ? harmless(edit.kind, `${edit.text}, for the reason ${code(reason)}`)
      : edit,
  )
}

/** Going from `equals` to `one_of` is the usual way to allow more. */
function asOneOf({ oracle, options }: StoredProperty): Pick<StoredProperty, 'oracle' | 'options'> {
  return oracle === 'equals' ? { oracle: 'one_of', options: { values: [options.value ?? null] } } : { oracle, options }
}

function withDefaults({ oracle, options }: Pick<StoredProperty, 'oracle' | 'options'>): JsonObject {
  const definition = oracleNamed(oracle)
  return definition ? draftOptions(definition, options) : options
}

function reasonOf({ options: { tolerance } }: StoredProperty): string | undefined {
  return isObject(tolerance) && typeof tolerance.reason === 'string' ? tolerance.reason : undefined
}

function turnOf({ turn, default_turn }: StoredProperty): string | number {
  return turn ?? default_turn ?? 'last'
}

/** Writing out the default is no edit, and a case that becomes a conversation edits no property. */
function hasNewTurn(old: StoredProperty, now: StoredProperty): boolean {
  return old.turn !== now.turn && turnOf(old) !== turnOf(now)
}

function turnEdits(old: StoredProperty, now: StoredProperty): Edit[] {
  if (!hasNewTurn(old, now) || turnOf(old) !== 'each') return []
  const turn = turnOf(now) === 'last' ? 'the last turn' : `turn ${now.turn}`
  return [weakening('turns_narrowed', `now looks only at ${turn}`)]
}

function judgeEdits(before: Side, after: Side): Edit[] {
  const old = judgesOf(before)
  const now = judgesOf(after)
  if (!old || !now) return []
  if (old !== now) return [harmless('judge_changed', `is now judged by ${now} instead of ${old}, ${STARTS_AFRESH}`)]
  if (before.property.oracle !== after.property.oracle) return []
  return [harmless('rubric_changed', `${whatDiffers(before.property, after.property)}, ${STARTS_AFRESH}`)]
}

function judgesOf({ property, models }: Side): string {
  return listNames((property.models ?? []).map((name) => ownValue(models, name) ?? name))
}

function whatDiffers(old: StoredProperty, now: StoredProperty): string {
  if (old.oracle !== now.oracle) return `now uses ${code(now.oracle)} instead of ${code(old.oracle)}`
  const before: Record<string, unknown> = { ...old.options, change: old.change }
  const after: Record<string, unknown> = { ...now.options, change: now.change }
  const keys = Object.keys({ ...before, ...after }).filter(
    (key) => canonicalJson(before[key]) !== canonicalJson(after[key]),
  )
  if (hasNewTurn(old, now)) keys.push('turn')
  if (keys.length > 0) return `has a new ${listNames(keys)}`
  if (now.files) return `reads ${listNames(now.files)}, which changed`
  return now.models ? 'has a judge whose settings changed' : 'reads a claim that changed'
}
