import type { Case } from '../domain/case.ts'
import { isObject } from '../domain/json.ts'
import type { ModelSpec } from '../domain/model.ts'
import type { Notice } from '../domain/notice.ts'
import type { Suite } from '../domain/suite.ts'
import { code } from '../domain/text.ts'

const FAMILIES = Object.entries({
  GPT: /(?:^|[^a-z])(?:(?:chat)?gpt|o\d(?:-|$))/,
  Claude: /claude/,
  Gemini: /gemini|gemma/,
  Llama: /(?<!o)llama/,
  Mistral: /m(?:is|ix|inis|agis)tral|codestral/,
  Qwen: /qwen|qwq/,
  DeepSeek: /deepseek/,
  Grok: /grok/,
})

/** Names whose providers move them to newer weights, unless they carry a date or a revision. */
const HOSTED = /(?:^|[/.])(?:(?:chat)?gpt-(?!oss)|o\d(?:-|$)|claude-|gemini-|grok-|deepseek-(?:chat|reasoner))/
const PINNED = /\d{4}-\d\d-\d\d|[-@]\d{8}|-\d{4}(?:-|$)|-\d\d-\d\d$|[-@]00\d$/

/** For a name that is not known, its first word. */
export function familyOf(model: string): string {
  const name = model.toLowerCase().split('/').at(-1)!
  return FAMILIES.find(([, pattern]) => pattern.test(name))?.[0] ?? /^[a-z]{3,}/.exec(name)?.[0] ?? name
}

export function isFloating({ provider, model }: Pick<ModelSpec, 'provider' | 'model'>): boolean {
  const name = model.toLowerCase()
  if (provider === 'local') return false
  return /\blatest\b/.test(name) || (HOSTED.test(name) && !PINNED.test(name) && !name.includes('embedding'))
}

/**
 * Warns of floating aliases among the models that these cases use, and of a judge of its target's family. `reported`
 * gives the models that a case's runs named.
 */
export function modelWarnings(suite: Suite, cases: Case[], reported?: (testCase: Case) => string[]): Notice[] {
  const used = new Set<string>()
  const related = new Map<string, Notice>()
  for (const testCase of cases) {
    const own = targetModel(testCase)
    if (own !== undefined) used.add(own)
    for (const { id, graded, models = [] } of testCase.properties) {
      for (const name of models) used.add(name)
      if (!graded) continue
      const judge = suite.models[models[0]!]?.model ?? ''
      const targets = [own && suite.models[own]?.model, testCase.environment.model, ...(reported?.(testCase) ?? [])]
      const kin = targets.find((target) => target && familyOf(target) === familyOf(judge))
      if (kin && !related.has(judge)) related.set(judge, sameFamily(id, judge, kin))
    }
  }
  const floating = Object.entries(suite.models).filter(([name, spec]) => used.has(name) && isFloating(spec))
  return [...related.values(), ...floating.map(([name, { model }]) => floatingAlias(name, model))]
}

function targetModel({ target: { kind, options } }: Case): string | undefined {
  return kind === 'model' && isObject(options) && typeof options.name === 'string' ? options.name : undefined
}

function sameFamily(property: string, judge: string, target: string): Notice {
  return {
    kind: 'judge_same_family',
    property,
    message: `The judge ${code(judge)} is of the same model family as the target's ${code(target)}, and models favour their own wording.`,
    remedy: "Use a judge of another family, or calibrate this one on the target's replies.",
  }
}

function floatingAlias(name: string, model: string): Notice {
  return {
    kind: 'floating_alias',
    message: `The model ${code(name)} is ${code(model)}, which looks like a floating alias: it can change with no change here.`,
    remedy: 'Name a dated version, if the provider has one.',
  }
}
