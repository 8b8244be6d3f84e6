import { clip, formatCount } from '../../domain/text.ts'
import { inert } from '../inert.ts'

/** What GitHub turns into a mention, a reference, a link or an emoji, even when it is escaped. Code is left alone. */
const LIVE_WORD = /[@#]|:\/\/|www\.|[a-z]-\d|[\da-f]{7}|:[\w+-]+:/i
const PROSE_CHARS = 600
const WRAP_COLUMNS = 100

interface Piece {
  text: string
  isCode: boolean
}

/** One line of Markdown that shows this text and does nothing else. What stands between backticks becomes code. */
export function prose(text: string, maxChars = PROSE_CHARS): string {
  const line = inert(clip(text, maxChars)).replaceAll(/\s+/g, ' ').trim()
  const mayBeMath = line.indexOf('$') !== line.lastIndexOf('$')
  const pieces = line
    .split(/`([^`]*)`/)
    .flatMap((part, index) =>
      index % 2 === 1 ? [{ text: part.trim() || '""', isCode: true }] : words(part, mayBeMath),
    )
  return joined(pieces)
    .map((piece) => (piece.isCode ? `\`${piece.text}\`` : escaped(piece.text)))
    .join('')
    .replace(/^[-+=:]/, '\\$&')
    .replace(/^(\d+)([.)])(?= |$)/, '$1\\$2')
}

/** Raw text as one span of code, which wraps where a fence would scroll. */
export function span(text: string, maxChars: number): string {
  const line = inert(clip(text, maxChars)).replaceAll('`', 'ˋ').replaceAll(/\s+/g, ' ').trim()
  return `\`${line || '""'}\``
}

/** Raw text in a fence that it cannot close. It is never altered to fit: use `quotation` for what may be long. */
export function fence(text: string, language = 'text'): string {
  const body = inert(text)
  const longest = (body.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const ticks = '`'.repeat(longest + 1)
  return `${ticks}${language}\n${body}\n${ticks}`
}

/** A fence for reading: cut to size and wrapped. */
export function quotation(text: string, maxChars: number): string {
  const shown = clip(text, maxChars)
  const cut = shown === text ? '' : `\n[${formatCount(text.length - shown.length + 1)} more characters left out]`
  const wrapped = shown.replaceAll(new RegExp(`(?=.{${WRAP_COLUMNS + 1}})(.{1,${WRAP_COLUMNS}}) `, 'g'), '$1\n')
  return fence(`${wrapped || '(empty)'}${cut}`)
}

/** The cells are Markdown from `prose` or `span`. A header that ends in a colon marks a column of figures. */
export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string => `| ${cells.map(cell).join(' | ')} |`
  const rule = `|${header.map((title) => (title.endsWith(':') ? '--:' : ':--')).join('|')}|`
  return [line(header.map((title) => title.replace(/:$/, ''))), rule, ...rows.map(line)].join('\n')
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join('\n')
}

/** The summary is HTML, so it must be our own words, with no text from a result. */
export function fold(summary: string, blocks: readonly string[]): string {
  const body = paragraphs(blocks)
  return body && `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`
}

export function section(title: string, blocks: readonly string[]): string {
  const body = paragraphs(blocks)
  return body && `#### ${title}\n\n${body}`
}

export function paragraphs(blocks: readonly string[]): string {
  return blocks.filter(Boolean).join('\n\n')
}

/** Lines of one paragraph. A job summary, unlike a comment, does not break at a bare newline. */
export function lines(parts: readonly string[]): string {
  return parts.filter(Boolean).join('<br>')
}

function words(text: string, mayBeMath: boolean): Piece[] {
  return text.split(/( )/).flatMap((word) => {
    const live = LIVE_WORD.test(word) || (mayBeMath && word.includes('$'))
    const plain = word.replaceAll('`', 'ˋ')
    if (!live) return [{ text: plain, isCode: false }]
    const [, open = '', core = '', close = ''] = /^(\(?)(.+?)(\)?[.,;]?)$/.exec(plain) ?? []
    return [open, core, close].map((part, index) => ({ text: part, isCode: index === 1 }))
  })
}

/** Two spans of code that touch would read as one longer delimiter. */
function joined(pieces: readonly Piece[]): Piece[] {
  const result: Piece[] = []
  for (const piece of pieces.filter(({ text }) => text !== '')) {
    const last = result.at(-1)
    if (last?.isCode === piece.isCode) last.text += piece.text
    else result.push({ ...piece })
  }
  return result
}

function escaped(text: string): string {
  return text.replaceAll(/[\\*[\]<>&~]|(?<![a-z\d])_|_(?![a-z\d])/gi, '\\$&').replaceAll('|', '&vert;')
}

/** A bar splits a cell even inside code, and parsers disagree about one that follows a backslash. */
function cell(markdown: string): string {
  return markdown.replaceAll('\\|', '\\\u200B|').replaceAll('|', '\\|')
}
