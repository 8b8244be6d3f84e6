import { logText } from '../redaction/log-text.ts'

/** Most of what passes through is a plain name, ten thousand times over. */
const PLAIN = /^[\w ./-]*$/

/** Text that an XML parser accepts, and that a terminal or a runner only displays, should a job print a report. */
export function inert(text: string): string {
  if (PLAIN.test(text)) return text
  return logText(text).replaceAll(/[\p{Cs}\uFFFE\uFFFF]/gu, '\uFFFD')
}
