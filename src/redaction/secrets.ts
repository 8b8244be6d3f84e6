import type { Replace } from './map-texts.ts'
import { secretParts } from './secret-parts.ts'
import { spellingsOf } from './spellings.ts'

const SECRET_NAME = /(KEY|TOKEN|SECRET|PASSWORD)$/i

/** A shorter value would be found inside ordinary words and numbers. */
const SHORTEST_MASKED = 8
const LONGEST_PIECE = 256

export const MASK = '***'

/** The values of the variables whose names mark them as secret. */
export function secretsIn(env: Readonly<Record<string, string | undefined>>): string[] {
  return Object.entries(env).flatMap(([name, value]) => (value && SECRET_NAME.test(name) ? [value] : []))
}

export function isMaskedInText(secret: string): boolean {
  return secret.trim().length >= SHORTEST_MASKED
}

/** A function that masks the secrets and their telling parts, in any usual spelling. */
export function secretMasker(secrets: readonly string[]): Replace {
  const texts = secrets
    .map((secret) => secret.trim())
    .flatMap((secret) => [...piecesOf(secret), ...secretParts(secret)])
    .filter(isMaskedInText)
  if (texts.length === 0) return (text) => text
  const spellings = [...new Set(texts)].flatMap(spellingsOf)
  const anyAnchor = new RegExp(spellings.map(({ anchor }) => anchor).join('|'))
  return (text) => {
    if (!anyAnchor.test(text)) return text
    // All are found before any is masked: they can overlap, and masking one would leave the rest of another in sight.
    const spans = spellings.flatMap(({ anchor, pattern }) => (text.includes(anchor) ? spansOf(pattern, text) : []))
    let masked = ''
    let at = -1
    for (const [start, end] of spans.toSorted(([a], [b]) => a - b)) {
      if (start > at) masked += text.slice(Math.max(at, 0), start) + MASK
      at = Math.max(at, end)
    }
    return masked + text.slice(Math.max(at, 0))
  }
}

/** Every match of a global pattern, overlapping ones too. */
function spansOf(pattern: RegExp, text: string): [start: number, end: number][] {
  const spans: [number, number][] = []
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    spans.push([match.index, pattern.lastIndex])
    pattern.lastIndex = match.index + 1
  }
  return spans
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
  return secrets.some((secret) => (secret.length < SHORTEST_MASKED ? setting === secret : setting.includes(secret)))
}
