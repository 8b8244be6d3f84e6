const LINE_BREAK = /\r\n?|[\u0085\u2028\u2029]/g
// Control characters, halves of surrogate pairs, what XML forbids, and the marks that reverse the direction of text.
const UNPRINTABLE = /(?![\n\t])[\p{Cc}\p{Cs}\uFFFE\uFFFF\u202A-\u202E\u2066-\u2069]/gu
const ZERO_WIDTH_SPACE = '\u200B'

/** Text that a terminal, an XML parser and a runner all take for text, should someone print a report in a job. */
export function inert(text: string): string {
  return text
    .replaceAll(LINE_BREAK, '\n')
    .replaceAll(UNPRINTABLE, '\uFFFD')
    .replaceAll(/^([^\S\n]*:)(?=:)/gm, `$1${ZERO_WIDTH_SPACE}`)
    .replaceAll('##[', `##${ZERO_WIDTH_SPACE}[`)
}
