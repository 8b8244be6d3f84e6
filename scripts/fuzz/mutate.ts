/** A whole number from 0 up to, but not including, `limit`. */
export type Draw = (limit: number) => number

const SIGNS = [
  '\n',
  '\r',
  '\t',
  '  ',
  ...'"\'\\,;:[]{}()#&*!|>%?-.\0\ufeff'.split(''),
  '\n---\n',
  '{{',
  '}}',
  '${',
  '- ',
]
const WORDS = [
  '__proto__',
  'constructor',
  'null',
  'true',
  '[]',
  '{}',
  '""',
  '-1',
  '1e999',
  '0',
  'all',
  '*first',
  '${X}',
  '"{{ x }}"',
]

type Mutation = (text: string, draw: Draw) => string

function splice(text: string, draw: Draw, removed: number, added: string): string {
  const at = draw(text.length + 1)
  return text.slice(0, at) + added + text.slice(at + removed)
}

function pick<Item>(items: readonly Item[], draw: Draw): Item {
  return items[draw(items.length)]!
}

/** Most damage stops at the parser. These keep the syntax, and so reach the loader. */
function replaceMatch(pattern: RegExp): Mutation {
  return (text, draw) => {
    const matches = [...text.matchAll(pattern)]
    if (matches.length === 0) return text
    const { index, 0: old } = pick(matches, draw)
    const fresh = draw(2) === 0 ? pick(WORDS, draw) : pick(matches, draw)[0]
    return text.slice(0, index) + fresh + text.slice(index + old.length)
  }
}

const MUTATIONS: Mutation[] = [
  (text, draw) => splice(text, draw, 0, pick(SIGNS, draw)),
  (text, draw) => splice(text, draw, 1 + draw(8), ''),
  (text, draw) => splice(text, draw, 0, pick(SIGNS, draw).repeat(1 + draw(3000))),
  (text, draw) => splice(text, draw, 0, `${pick(text.split('\n'), draw)}\n`),
  (text, draw) => text.slice(0, draw(text.length + 1)),
  replaceMatch(/[\w.]+/g),
  replaceMatch(/"[^"\n]*"/g),
  replaceMatch(/\{[^{}\n]*\}|\[[^[\]\n]*\]/g),
  replaceMatch(/(?<=: ).+/g),
]

/** The text with a few mistakes, in some encoding, and now and then with a damaged byte. */
export function mutate(sample: string, draw: Draw): Buffer {
  let text = sample
  for (let left = 1 + draw(2); left > 0; left--) text = pick(MUTATIONS, draw)(text, draw)
  const encoding = pick(['utf8', 'utf8', 'utf8', 'utf8', 'latin1', 'utf16le'] as const, draw)
  const bytes = Buffer.from(encoding === 'utf16le' ? `\ufeff${text}` : text, encoding)
  if (bytes.length > 0 && draw(20) === 0) bytes[draw(bytes.length)] = draw(256)
  return bytes
}
