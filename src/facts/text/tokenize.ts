export interface Token {
  type: 'word' | 'digits' | 'link' | 'sign'
  text: string
  /** In lower case and without accents, with one form for all dashes and one for apostrophes. */
  word: string
  start: number
  end: number
  /** What stands before it. Markdown's emphasis is not there: `**30** days` reads as "30 days". */
  gap: 'none' | 'space' | 'line'
}

const TOKEN =
  /(\\[nrt]|&nbsp;|&#\d{1,6};)|((?:https?:\/\/|www\.)[^\s<>"')\]]{1,2000})|([\p{sc=Latin}µ][\p{sc=Latin}\u0300-\u036f]{0,99})|(\d{1,400}(?:[.,'’]\d{1,400}){0,40})|[^\s*`\\]/gu

/** Digits with commas that make one number: `1,249.50`, `12,34,567`, `1.249,50` or `2,5`. */
const ONE_NUMBER = /^(?:\d{1,3}(?:,\d\d)*(?:,\d{3})+(?:\.\d+)?|\d{1,3}(?:[.'’]\d{3})+,\d+|\d+,\d+)$/

export function fold(text: string): string {
  const lower = text.toLowerCase()
  if (!/[\u0080-\uffff]/.test(lower)) return lower
  return lower
    .normalize('NFD')
    .replaceAll(/[\u0300-\u036f]/g, '')
    .replaceAll('ß', 'ss')
    .replaceAll(/[\u2010-\u2015\u2212]/g, '-')
    .replaceAll('’', "'")
}

/** One pass, and every repetition is bounded, so that the time is linear in the text. */
export function tokenize(text: string): Token[] {
  const tokens: Token[] = []
  const add = (type: Token['type'], written: string, start: number): void => {
    const gap = gapBefore(text, tokens.at(-1)?.end, start)
    tokens.push({ type, text: written, word: fold(written), start, end: start + written.length, gap })
  }
  for (const { 0: written, 1: escape, 2: link, 3: word, 4: digits, index } of text.matchAll(TOKEN)) {
    if (word) add('word', written, index)
    else if (link) add('link', written, index)
    else if (digits?.includes(',') && !ONE_NUMBER.test(digits)) {
      for (const part of digits.matchAll(/,|[^,]+/g))
        add(part[0] === ',' ? 'sign' : 'digits', part[0], index + part.index)
    } else if (!escape) add(digits ? 'digits' : 'sign', written, index)
  }
  return tokens
}

function gapBefore(text: string, previousEnd: number | undefined, start: number): Token['gap'] {
  if (previousEnd === undefined) return 'line'
  if (previousEnd === start) return 'none'
  if (start - previousEnd === 1 && text[previousEnd] === ' ') return 'space'
  const between = text.slice(previousEnd, start)
  const isWrappedLine = /^ ?\r?\n *$/.test(between) && /[a-z]/.test(text.charAt(start))
  if (/\n|\\n/.test(between) && !isWrappedLine) return 'line'
  return /^[*`\\]+$/.test(between) ? 'none' : 'space'
}
