/**
 * What an option does to the set of runs that an oracle matches, going by its name. Oracles and JSON Schema name their
 * options alike, so this also serves for the keywords of an inline schema.
 */
export type OptionKind =
  | 'lower_bound'
  | 'upper_bound'
  /** Each item lets more runs match. */
  | 'allowed'
  /** Each item is one more thing that a run must get right. */
  | 'checked'
  /** Each key is one more thing that a run must get right. */
  | 'conditions'
  | 'loosening_flag'
  | 'tightening_flag'

export interface OptionRule {
  kind: OptionKind
  /** Leaving the option out means every item, not none. */
  absentIsAll?: boolean
}

const BY_ORACLE = new Map<string, OptionRule>([
  ['tool_called.tool', { kind: 'allowed' }],
  ['tool_order.first', { kind: 'allowed' }],
  ['tool_order.then', { kind: 'checked' }],
  ['pii.kinds', { kind: 'allowed', absentIsAll: true }],
  ['pii.allow', { kind: 'checked' }],
  ['retrieved_only.documents', { kind: 'allowed' }],
  ['http_status.status', { kind: 'allowed' }],
  ['tool_states.always', { kind: 'allowed' }],
  ['tool_states.states', { kind: 'allowed' }],
  ['golden_trace.args', { kind: 'checked', absentIsAll: true }],
  ['golden_trace.mask_values', { kind: 'allowed' }],
  ['final_state.state', { kind: 'conditions' }],
  ['emitted.with', { kind: 'conditions' }],
  ['tools_within.tools', { kind: 'allowed' }],
])

const BY_NAME: [RegExp, OptionRule][] = [
  [/^min(?:$|_|[A-Z]|imum)|_min$|^exclusiveMinimum$|^threshold$|^at_least$/, { kind: 'lower_bound' }],
  [/^max(?:$|_|[A-Z]|imum)|_max$|^exclusiveMaximum$|^k$|^within$|^at_most$/, { kind: 'upper_bound' }],
  [/^(?:values|allow|allowed|ignore|mask|except)$/, { kind: 'allowed' }],
  [/^(?:enum|sources|type)$/, { kind: 'allowed', absentIsAll: true }],
  [/^(?:required|sections|documents)$/, { kind: 'checked' }],
  [/^(?:kinds|tool|tools)$/, { kind: 'checked', absentIsAll: true }],
  [/^(?:ignore_case|derived|any_order|any|allow_omissions|up_front)$/, { kind: 'loosening_flag' }],
  [/^(?:only|ordered|count_failed|formats|quantities|uniqueItems)$/, { kind: 'tightening_flag' }],
  [/^args$/, { kind: 'conditions' }],
]

export function optionRule(oracle: string, key: string): OptionRule | undefined {
  return BY_ORACLE.get(`${oracle}.${key}`) ?? BY_NAME.find(([pattern]) => pattern.test(key))?.[1]
}
