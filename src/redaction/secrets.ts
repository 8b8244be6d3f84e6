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
    ...withoutQuery(secret),
    inJson,
    jsonEscaped(inJson),
    encodeURIComponent(bytes.toString()),
    bytes.toString('base64').replace(/=+$/, ''),
  ]
}

/** An error names an address without its query, and the path may hold a token. */
function withoutQuery(secret: string): string[] {
  if (!/^https?:\/\//i.test(secret) || !URL.canParse(secret)) return []
  const { origin, pathname } = new URL(secret)
  return pathname === '/' ? [] : [origin + pathname.replace(/\/$/, '')]
}

function jsonEscaped(text: string): string {
  return JSON.stringify(text).slice(1, -1)
}

/** Whether a setting is a secret, however short, or holds one that is masked in free text. */
export function holdsSecret(setting: string, secrets: readonly string[]): boolean {
  return secrets.some((secret) => (secret.length < SHORTEST_MASKED ? setting === secret : setting.includes(secret)))
}
