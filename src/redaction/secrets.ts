const SECRET_NAME = /(KEY|TOKEN|SECRET|PASSWORD)$/i

/** A shorter value would be found inside ordinary words and numbers. */
const SHORTEST_MASKED = 8

export const MASK = '***'

/** The values of the variables whose names mark them as secret. */
export function secretsIn(env: Readonly<Record<string, string | undefined>>): string[] {
  return Object.entries(env).flatMap(([name, value]) => (value && SECRET_NAME.test(name) ? [value] : []))
}

/** Finds the secrets as they are, and as JSON, a URL or Base64 spells them. Undefined if there is none to find. */
export function secretPattern(secrets: readonly string[]): RegExp | undefined {
  const spellings = new Set(
    secrets
      .map((secret) => secret.trim())
      .filter((secret) => secret.length >= SHORTEST_MASKED)
      .flatMap(spellingsOf),
  )
  if (spellings.size === 0) return undefined
  // Longest first, so that a secret which holds another is masked whole.
  const sorted = [...spellings].toSorted((a, b) => b.length - a.length)
  return new RegExp(sorted.map((text) => text.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|'), 'g')
}

function spellingsOf(secret: string): string[] {
  const bytes = Buffer.from(secret)
  const inJson = jsonEscaped(secret)
  return [
    secret,
    inJson,
    jsonEscaped(inJson),
    encodeURIComponent(bytes.toString()),
    bytes.toString('base64').replace(/=+$/, ''),
  ]
}

function jsonEscaped(text: string): string {
  return JSON.stringify(text).slice(1, -1)
}
