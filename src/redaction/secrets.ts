import { findKeys } from '../facts/personal/find-keys.ts'
import { maskOf } from '../facts/personal/masks.ts'
import { replaceParts, type Replace, type Replacement } from './map-texts.ts'
import { secretParts, SHORTEST_MASKED } from './secret-values.ts'
import { spellingsOf } from './spellings.ts'
import { standIn } from './stand-in.ts'

export { secretsIn } from './secret-values.ts'

const LONGEST_PIECE = 256
const SHORTEST_KEY = 20
const PASSWORD_IN_URL = /(:\/\/[\w.%~+-]{0,200}:)[^\s/?#@"'<>\\`]{1,500}(?=@)/g

export const MASK = '***'

/** A function that masks these secrets, and whatever has the shape of one. */
export function secretMasker(secrets: readonly string[]): Replace {
  const maskValues = valueMasker(secrets)
  return (text) => maskShapes(maskValues(text))
}

/** Masks well-known kinds of key, and the password in any URL. */
export function maskShapes(text: string): string {
  if (text.length < SHORTEST_KEY && !text.includes('@')) return text
  const keys = findKeys(text).filter((key) => standIn(key.text, 'key') !== key.text)
  const parts = keys.map(({ start, end }): Replacement => [start, end, maskOf('key')])
  const masked = parts.length > 0 ? replaceParts(text, parts) : text
  return masked.includes('@') ? masked.replaceAll(PASSWORD_IN_URL, `$1${MASK}`) : masked
}

/** A function that masks the secrets and their telling parts, in any usual spelling. */
export function valueMasker(secrets: readonly string[]): Replace {
  const texts = secrets
    .map((secret) => secret.trim())
    .flatMap((secret) => [...piecesOf(secret), ...secretParts(secret)])
    .filter((text) => text.trim().length >= SHORTEST_MASKED)
  if (texts.length === 0) return (text) => text
  const spellings = [...new Set(texts)].flatMap(spellingsOf)
  const anyAnchor = new RegExp(spellings.map(({ anchor }) => anchor).join('|'))
  return (text) => {
    if (!anyAnchor.test(text)) return text
    return replaceParts(
      text,
      spellings.flatMap(({ anchor, pattern }) => (text.includes(anchor) ? matchesOf(pattern, text) : [])),
    )
  }
}

/** Every match of a global pattern, overlapping ones too. */
function matchesOf(pattern: RegExp, text: string): Replacement[] {
  const parts: Replacement[] = []
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    parts.push([match.index, pattern.lastIndex, MASK])
    pattern.lastIndex = match.index + 1
  }
  return parts
}

/** A long pattern is slow to compile, so a very long secret is found in pieces of equal size. */
function piecesOf(secret: string): string[] {
  const characters = Array.from(secret)
  const count = Math.ceil(characters.length / LONGEST_PIECE)
  const start = (index: number): number => Math.round((index * characters.length) / count)
  return Array.from({ length: count }, (_, index) => characters.slice(start(index), start(index + 1)).join(''))
}

/** Whether a setting is a secret, however short, or holds one that is masked in free text. */
export function holdsSecret(setting: string, secrets: readonly string[]): boolean {
  if (maskShapes(setting) !== setting) return true
  return secrets.some((secret) => (secret.length < SHORTEST_MASKED ? setting === secret : setting.includes(secret)))
}
