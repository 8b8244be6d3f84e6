import { createHash } from 'node:crypto'

/**
 * A stand-in ends in characters that derive from the rest of it. That is how it is recognised, and left alone, when a
 * recording is redacted a second time. One real value in a million ends that way by chance.
 */
const TAG_LENGTH = 6

const EMAIL_STAND_IN = /^user-[0-9a-f]{10}@example\.com$/

/** The leading characters that give a kind its shape, and say nothing about a person. */
const KEPT: Record<string, RegExp> = { card: /^\d/, iban: /^[a-z]{2}\d\d/i, phone: /^\+?\d/, key: /^(\w{2,6}[-_])?/ }

/** A made-up value of the same shape: always the same for the same text, and its own stand-in. */
export function standIn(text: string, kind: string): string {
  if (kind === 'email') {
    return EMAIL_STAND_IN.test(text) ? text : `user-${digest(text.toLowerCase(), 5).toString('hex')}@example.com`
  }
  const characters = Array.from(text)
  const start = KEPT[kind]?.exec(text)?.[0].length ?? 0
  const end = kind === 'card' ? characters.length - 1 : characters.length
  const places = characters.flatMap((character, at) =>
    at >= start && at < end && /[\p{L}\p{N}]/u.test(character) ? [at] : [],
  )
  if (places.length <= TAG_LENGTH + 1) return redrawn(characters, places, Buffer.alloc(places.length)).join('')

  const body = places.slice(0, -TAG_LENGTH)
  const tag = places.slice(-TAG_LENGTH)
  const tagged = (draft: string[]): string[] => redrawn(draft, tag, digest(pick(draft, body), TAG_LENGTH))
  if (tagged(characters).join('') === text) return text
  const drawn = tagged(redrawn(characters, body, digest(pick(characters, places), body.length))).join('')
  if (kind === 'card') return withLuhnDigit(drawn)
  return kind === 'iban' ? withIbanDigits(drawn) : drawn
}

function digest(text: string, bytes: number): Buffer {
  return createHash('shake256', { outputLength: bytes }).update(text).digest()
}

function pick(characters: string[], places: number[]): string {
  return places.map((at) => characters[at]).join('')
}

/** Digits stay digits, and letters keep their case. */
function redrawn(characters: string[], places: number[], bytes: Buffer): string[] {
  const result = [...characters]
  for (const [index, at] of places.entries()) {
    const byte = bytes[index] ?? 0
    const old = result[at] ?? ''
    const letter = String.fromCharCode(97 + ((byte + 23) % 26))
    if (/\p{N}/u.test(old)) result[at] = String(byte % 10)
    else result[at] = /\p{Lu}/u.test(old) ? letter.toUpperCase() : letter
  }
  return result
}

function withLuhnDigit(card: string): string {
  const digits = (card.slice(0, -1).match(/\d/g) ?? []).map(Number).toReversed()
  const sum = digits.reduce((total, digit, at) => total + (at % 2 ? digit : digit * 2 - (digit > 4 ? 9 : 0)), 0)
  return card.slice(0, -1) + ((10 - (sum % 10)) % 10)
}

function withIbanDigits(iban: string): string {
  const rearranged = `${iban.slice(4)}${iban.slice(0, 2)}00`.match(/[a-z\d]/gi) ?? []
  const number = BigInt(rearranged.map((character) => Number.parseInt(character, 36)).join(''))
  return iban.slice(0, 2) + String(98n - (number % 97n)).padStart(2, '0') + iban.slice(4)
}
