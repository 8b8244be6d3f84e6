import type { Excerpt, Finding } from '../../domain/excerpt.ts'
import { clip } from '../../domain/text.ts'
import { capitalised, series } from '../words/figures.ts'
import type { Detail } from './detail.ts'
import { fold, paragraphs, prose, quotation, span, table } from './markdown.ts'

type Part = [title: string, text: string | undefined]

/** The run on which a finding was made, folded. A relation's two runs stand side by side. */
export function runFold(
  { excerpt, follow_up, change }: Pick<Finding, 'excerpt' | 'follow_up' | 'change'>,
  detail: Detail,
): string {
  if (!excerpt || !detail.runs) return ''
  if (follow_up) {
    const what = change ? prose(`The change: ${change}`) : ''
    return fold(`Run ${excerpt.run} and its changed request, side by side`, [
      what,
      sideBySide(excerpt, follow_up, detail),
    ])
  }
  const parts = partsOf(excerpt, detail).filter(([, text]) => text !== undefined)
  const summary = `${capitalised(series(parts.map(([title]) => title)))} of run ${excerpt.run}`
  return fold(
    summary,
    parts.map(([title, text = '']) => paragraphs([`**${capitalised(title)}**`, quotation(text, detail.chars * 2)])),
  )
}

function sideBySide(original: Excerpt, changed: Excerpt, detail: Detail): string {
  // A follow-up carries only those parts of the request that were changed.
  const after = partsOf(
    { ...changed, input: changed.input ?? original.input, context: changed.context ?? original.context },
    detail,
  )
  const shown = (text?: string): string => (text === undefined ? '' : span(text, detail.chars))
  const rows = partsOf(original, detail).map(([title, text], index) => [title, shown(text), shown(after[index]?.[1])])
  return table(
    ['', 'original', 'changed'],
    rows.filter(([, left, right]) => left || right),
  )
}

function partsOf(run: Excerpt, { chars }: Detail): Part[] {
  const each = (items: readonly string[] | undefined): string | undefined => {
    if (!items?.length) return undefined
    const share = Math.max(160, Math.floor((chars * 2) / items.length))
    return items.map((item) => clip(item, share)).join('\n')
  }
  const transcript = each(run.transcript?.map(({ role, text }) => `${role}: ${text}`))
  const endsInReply = run.transcript?.at(-1)?.text === run.output
  return [
    ['input', run.input],
    ['reply', transcript && endsInReply && transcript.length < chars ? undefined : run.output],
    ['transcript', transcript],
    ['trace', run.tool_calls && (each(run.tool_calls.map(callLine)) ?? '(no tool was called)')],
    ['context', each(run.context?.map(({ id, text }) => `[${id}] ${text}`))],
    ['claims', each(Object.entries(run.claims ?? {}).map(([claim, value]) => `${claim}: ${value}`))],
    ['retries', each(run.retries?.map((message, index) => `${index + 1}. ${message}`))],
    ['error', run.error && errorText(run.error)],
  ]
}

/** A stack trace begins with its message. */
function errorText({ message, detail = '' }: NonNullable<Excerpt['error']>): string {
  return detail.includes(message) ? detail : `${message}\n${detail}`.trimEnd()
}

function callLine(call: NonNullable<Excerpt['tool_calls']>[number], index: number): string {
  const head = `${index + 1}. ${call.name}(${call.arguments})`
  if (call.error !== undefined) return `${head} failed: ${call.error}`
  return call.result === undefined ? head : `${head} → ${call.result}`
}
