const CONTROL_LETTERS: Record<string, string> = { '\n': 'n', '\r': 'r', '\t': 't' }
const ENTITIES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' }

/** The backslash of an escape doubles each time that JSON is put inside JSON. */
const ESCAPE = String.raw`\\{1,7}`

const ANCHOR_LENGTH = 12

export interface Spelling {
  /** Letters and digits that every match holds. Looking for them first is far cheaper than the pattern. */
  anchor: string
  pattern: RegExp
}

/** The ways to find a text: as it is or escaped by any mix of the usual means, and in Base64. */
export function spellingsOf(text: string): Spelling[] {
  return [
    spelling(text, text.replaceAll(/\\+|[^A-Za-z\d]/gu, escapesOf)),
    ...base64Of(text).map((encoded) =>
      spelling(encoded, encoded.replaceAll('-', '(?:[-+]|%2[Bb])').replaceAll('_', '(?:[_/]|%2[Ff])')),
    ),
  ]
}

function spelling(text: string, source: string): Spelling {
  const [longest = ''] = text.split(/[^A-Za-z\d]+/).toSorted((a, b) => b.length - a.length)
  return { anchor: longest.slice(0, ANCHOR_LENGTH), pattern: new RegExp(source, 'g') }
}

/** Languages disagree on which characters they escape in JSON, a URL, HTML or a literal, so each is taken by itself. */
function escapesOf(found: string): string {
  if (found.startsWith('\\')) return String.raw`(?:\\|%5[Cc]){${found.length},${found.length * 8}}`
  const point = found.codePointAt(0)!
  const units = found.split('').map((unit) => unit.charCodeAt(0))
  const bytes = [...Buffer.from(found)]
  const literal = units.map((unit) => String.raw`\u${unit.toString(16).padStart(4, '0')}`).join('')
  const ways = [
    units.map((unit) => `${ESCAPE}u${hex(unit, 4)}`).join(''),
    bytes.map((byte) => `(?:%(?:25)?|${ESCAPE}x)${hex(byte, 2)}`).join(''),
    `&(?:#0*${point}|#[xX]0*${hex(point, 1)}${ENTITIES[found] ? `|${ENTITIES[found]}` : ''});`,
    ...(CONTROL_LETTERS[found] ? [ESCAPE + CONTROL_LETTERS[found]] : []),
    ...(found === ' ' ? [String.raw`\+`] : []),
    `(?:${ESCAPE})?${literal}`,
  ]
  return `(?:${ways.join('|')})`
}

function hex(value: number, digits: number): string {
  const text = value.toString(16).padStart(digits, '0')
  return text.replaceAll(/[a-f]/g, (letter) => `[${letter}${letter.toUpperCase()}]`)
}

/**
 * Inside a longer text, such as the `user:password` of a Basic header, a secret may start at any of the three bytes that
 * are encoded together. The characters at its ends then depend on its neighbours too.
 */
function base64Of(text: string): string[] {
  const bytes = Buffer.from(text)
  const within = [0, 1, 2].map((lead) => {
    const encoded = Buffer.concat([Buffer.alloc(lead), bytes]).toString('base64url')
    return encoded.slice(Math.ceil((lead * 4) / 3), Math.floor(((lead + bytes.length) * 4) / 3))
  })
  return [...new Set([bytes.toString('base64url'), ...within])]
}
