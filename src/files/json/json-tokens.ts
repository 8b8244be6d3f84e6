const QUOTE = 0x22
const BACKSLASH = 0x5c

/** The offset of the next token. */
export function skipSpace(text: string, from: number): number {
  let at = from
  for (;;) {
    const char = text.charCodeAt(at)
    if (char !== 0x20 && char !== 0x0a && char !== 0x0d && char !== 0x09) return at
    at++
  }
}

/** The offset of the quote that closes the string opened at `start`, or else of the first character that cannot be in it. */
export function closingQuote(text: string, start: number): number {
  for (let at = start + 1; at < text.length; at++) {
    const char = text.charCodeAt(at)
    if (char === QUOTE || char < 0x20) return at
    if (char === BACKSLASH) {
      if (!/^(?:["\\/bfnrt]|u[\da-fA-F]{4})/.test(text.slice(at + 1, at + 6))) return at
      at++
    }
  }
  return text.length
}

export function stringBetween(text: string, opening: number, closing: number): string {
  const raw = text.slice(opening + 1, closing)
  return raw.includes('\\') ? (JSON.parse(`"${raw}"`) as string) : raw
}
