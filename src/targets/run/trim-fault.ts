import type { Fault } from '../../domain/run.ts'
import { clip } from '../../domain/text.ts'
import type { Redactor } from '../../redaction/redactor.ts'

const MESSAGE_CHARS = 1000
const DETAIL_CHARS = 12_000
/** Longer than any secret, so that one which the cut would split is still seen whole. */
const MARGIN_CHARS = 8192

/** Cuts a target's words to size, after masking them. */
export function trimText(text: string, redactor: Pick<Redactor, 'text'>, max = MESSAGE_CHARS): string {
  return text.length <= max ? text : clip(redactor.text(text.slice(0, max + MARGIN_CHARS)), max)
}

export function trimFault({ kind, message, detail }: Fault, redactor: Pick<Redactor, 'text'>): Fault {
  const fault = { kind, message: trimText(message, redactor) }
  return detail === undefined ? fault : { ...fault, detail: trimText(detail, redactor, DETAIL_CHARS) }
}
