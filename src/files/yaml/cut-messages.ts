import { type Event, EVENT_ID, SCALAR_STYLE } from 'js-yaml'
import { UsageError } from '../../domain/problem.ts'
import { clip, code } from '../../domain/text.ts'
import type { PlaceAt } from '../text/line-index.ts'

/** The keys under which text is for a model, or is searched for. */
const MESSAGE_KEY = /^(?:input|turns|expected|context|values?|question|system|user|script|tools|args|vars)$/
const REMEDY = 'Put the whole text in quotes.'

/** Refuses unquoted text that YAML would cut short without a word: at a `#`, or at a comma between braces. */
export function refuseCutMessages(text: string, events: Event[], placeAt: PlaceAt): void {
  if (!/[#{]/.test(text)) return
  const open: { isMapping: boolean; children: number; isMessage: boolean; key: string }[] = []
  for (const event of events) {
    if (event.type === EVENT_ID.POP) {
      open.pop()
      continue
    }
    const parent = open.at(-1)
    const isKey = parent?.isMapping === true && parent.children++ % 2 === 0
    const isMessage = parent !== undefined && (parent.isMessage || (!isKey && MESSAGE_KEY.test(parent.key)))
    if (event.type !== EVENT_ID.SCALAR) {
      if (event.type !== EVENT_ID.ALIAS)
        open.push({ isMapping: event.type === EVENT_ID.MAPPING, children: 0, isMessage, key: '' })
      continue
    }
    if (event.valueStart < 0) continue
    const own = text.slice(event.valueStart, event.valueEnd)
    const after = text.slice(event.valueEnd, event.valueEnd + 80)
    if (isKey) parent.key = own
    if (event.style !== SCALAR_STYLE.PLAIN) continue

    const refuse = (message: string, remedy: string): never => {
      throw new UsageError({ place: placeAt(event.valueStart), message, remedy })
    }
    if (isKey && parent.children > 1 && /^\s*[,}]/.test(after))
      refuse(`Between braces a comma ends the text, so ${code(clip(own, 60))} would be a key of its own.`, REMEDY)
    // An ordinary comment has a space after its sign, and seldom starts with a long number.
    const [, rest] = /^[ \t]+(#(?:[^\s#]*\d|\p{Ll}| \d{3}).*)/u.exec(after) ?? []
    if (rest && isMessage && !isKey && /\p{L}/u.test(own) && !/^(?:true|false|null)$/.test(own))
      refuse(
        `YAML takes ${code(clip(rest, 40))} for a comment, and would cut the text before it.`,
        `${REMEDY} If it is a comment, move it to a line of its own.`,
      )
  }
}
