import { logText } from '../redaction/log-text.ts'

/** Text that an XML parser accepts, and that a terminal or a runner only displays, should a job print a report. */
export function inert(text: string): string {
  return logText(text).replaceAll(/[\p{Cs}\uFFFE\uFFFF]/gu, '\uFFFD')
}
