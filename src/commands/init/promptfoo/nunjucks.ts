import { asText, type Json, type JsonObject } from '../../../domain/json.ts'
import { clip, code } from '../../../domain/text.ts'
import { valueAt } from '../../../files/entry.ts'
import { Unconvertible } from './unconvertible.ts'

/** Text, or the path of a variable. */
export type Part = string | string[]

const TAG = /\{%-?\s*raw\s*-?%\}(.*?)\{%-?\s*endraw\s*-?%\}|\{#.*?#\}|\{\{(.*?)\}\}|\{%.*?%\}/gs
const PLAIN_VARIABLE = /^\s*([\p{L}_][\p{L}\p{N}_]*(?:\.[\p{L}\p{N}_]+|\[\d+\])*)\s*(?:\|\s*safe\s*)?$/u

/** The part of Nunjucks that has a counterpart: plain variables. Loops, conditions and filters are refused. */
export function partsOf(template: string): Part[] {
  const parts: Part[] = []
  let done = 0
  for (const { 0: tag, 1: raw, 2: inside, index } of template.matchAll(TAG)) {
    parts.push(template.slice(done, index), raw ?? '')
    done = index + tag.length
    if (raw !== undefined || tag.startsWith('{#')) continue
    const variable = PLAIN_VARIABLE.exec(inside ?? '')?.[1]
    if (!variable) throw new Unconvertible(`It uses the Nunjucks ${code(clip(tag, 60))}.`, 'Write that part in code.')
    parts.push(variable.split(/[.[\]]+/).filter(Boolean))
  }
  return [...parts, template.slice(done)].filter((part) => part !== '')
}

export function render(template: string, vars: JsonObject): string {
  const textOf = (path: string[]): string => {
    if (path[0] !== 'env' || Object.hasOwn(vars, 'env')) return printed(valueAt(vars, path) ?? '')
    throw new Unconvertible(`It reads ${code(path.join('.'))}.`, 'Read the variable in `environment.vars`.')
  }
  return partsOf(template)
    .map((part) => (typeof part === 'string' ? part : textOf(part)))
    .join('')
}

/** Nunjucks prints a list with commas, which is how a variable gives `contains-any` its texts. */
function printed(value: Json): string {
  return Array.isArray(value) ? value.map(printed).join(',') : asText(value)
}

/** Text that stays as it is among an oracle's options. */
export function withoutTemplates(text: string): string {
  return text.replaceAll('{{', '{{ "{{" }}')
}

/** Text that stays as it is in `target` and `models`. */
function withoutVariables(text: string): string {
  return text.replaceAll(/\$\{[A-Za-z_]\w*(?::-[^{}]*)?\}/g, (variable) => `$${variable}`)
}

/** The template as a target's: a variable is read from `input`, and `env.NAME` from the environment. */
export function targetTemplate(template: string, named: Record<string, () => string> = {}): string {
  const converted = partsOf(template).map((part) => {
    if (typeof part === 'string') return withoutVariables(withoutTemplates(part))
    if (part[0] === 'env' && part.length === 2) return `\${${part[1]}}`
    if (part.length === 1 && Object.hasOwn(named, part[0]!)) return named[part[0]!]!()
    return `{{ input${part.map(accessor).join('')} }}`
  })
  return converted.join('')
}

function accessor(key: string): string {
  if (/^\d+$/.test(key)) return `[${key}]`
  return /^[a-z_]\w*$/i.test(key) && !/^(in|null|true|false)$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`
}
