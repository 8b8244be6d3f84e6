import { asText, type Json, type JsonObject } from '../../../domain/json.ts'
import { code } from '../../../domain/text.ts'
import { valueAt } from '../../../files/entry.ts'
import { partsOf } from '../../../targets/prompt-file.ts'
import { Unconvertible } from './conversion.ts'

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
