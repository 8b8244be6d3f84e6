import { asText, type Json } from '../../../domain/json.ts'
import { asksForJson } from './models.ts'
import type { Provider } from './providers.ts'
import type { Test } from './read-tests.ts'
import { PARSE_JSON } from './script-checks.ts'
import { Unconvertible } from './conversion.ts'

/** The JavaScript that changes an output before a test's assertions see it, in order. */
export function transformsOf(provider: Provider, { options, settings }: Test): string[] {
  const parses = !settings.providerOutput && asksForJson(provider)
  const transforms: (Json | undefined)[] = [parses ? PARSE_JSON : undefined, provider.transform, options.transform]
  return transforms.flatMap((transform) => (transform ? asText(transform).trim() : []))
}

const FIELDS = String.raw`(?:\.(?!length\b)[a-z_]\w*|\[\d+\])*`
const METHODS = String.raw`(?:\.(?:trim|toLowerCase|toUpperCase)\(\))*`
const STEPS = new RegExp(String.raw`^(?:return\s+)?(?:JSON\.parse\(output\)|output)(${FIELDS}${METHODS});?$`, 'i')

/** Transforms that only pick a field, trim it or change its case, as a property's `path`. */
export function pathOf(transforms: string[]): string | undefined {
  const steps = transforms.map((transform) => {
    const step = STEPS.exec(transform)?.[1]
    if (step !== undefined)
      return step.replaceAll('toLowerCase()', 'lowerAscii()').replaceAll('toUpperCase()', 'upperAscii()')
    throw new Unconvertible('It looks at the output of a `transform`.', 'Transform the output in the target.')
  })
  return steps.join('') ? `output${steps.join('')}` : undefined
}
