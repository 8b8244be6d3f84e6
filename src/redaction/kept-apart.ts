import type { Replace } from './map-texts.ts'

/**
 * Secrets share one mask, and short matches of a pattern one stand-in. This numbers the different texts that `replace`
 * makes alike, so that values which are compared with each other afterwards still differ.
 */
export function keptApart(replace: Replace): Replace {
  const originals = new Map<string, string[]>()
  return (text) => {
    const replaced = replace(text)
    if (replaced === text) return text
    // An address has one stand-in however it is capitalised.
    const original = text.toLowerCase()
    const alike = originals.get(replaced) ?? []
    if (!alike.includes(original)) originals.set(replaced, [...alike, original])
    const place = originals.get(replaced)!.indexOf(original)
    return place === 0 ? replaced : `${replaced} #${place + 1}`
  }
}
