import { allMatches } from '../../expressions/pattern.ts'

export interface Citation {
  /** What it calls each document. */
  names: string[]
  /** What it is cited for: the sentence, without markers. */
  claim: string
  /** Words that it says are in the document. */
  quote?: string
}

interface Marker {
  start: number
  end: number
  names: string[]
}

const LABEL = String.raw`(?:sources?|docs?|documents?|passages?|ref|quellen?|dokument|fuentes?|fontes?|documentos?)`
const MARKER = new RegExp(
  String.raw`\[\[?\^?([^[\]\n]{1,200})\]\]?(?:\(([^()\s]{1,2000})\))?|【([^【】\n†]{1,200})(?:†[^【】\n]{0,200})?】|\((${LABEL}(?::[^()\n]{1,200}| \d[\d, &and]{0,40}))\)`,
  'giu',
)
const LEADING_LABEL = new RegExp(String.raw`^${LABEL}(?: ?: ?| #?(?=\d))`, 'i')
const LOCATOR = /^(?:p|pp|page|s|sec|section|§)\.? ?\d/i
const NOT_A_SOURCE = /^(?:x|sic|redacted|name|date|link|email|[._…-]+|![a-z]+)$/i
const CODE = /```[^]{0,20000}?```|`[^`\n]{1,500}`/g
const LEADS_BUTTON = /\b(?:click|press|tap|select|choose)(?: on| the)? \**$/i
/** Words with capitals that end a sentence name a document, unless they are a blank to fill in. */
const TITLE = /^(?!.*\b(?:Your|Insert|Name|Date|Number|Address)\b)\p{Lu}\S*(?: (?:of|and|&|[\p{Lu}\d]\S*)){1,8}$/u

/** What the reader needs to know of the retrieved documents. */
export interface Known {
  has(name: string): boolean
  /** Whether they have web addresses. If not, a link is only a link. */
  hasLinks: boolean
}

/** The citations of a text: `[fees]`, `[1, 2]`, `[^1]`, `【1】`, `(source: fees)`, or the matches of the user's pattern. */
export function findCitations(text: string, known: Known, pattern?: string): Citation[] {
  const markers = pattern === undefined ? usualMarkers(text, known) : markersOf(text, pattern)
  const citations: Citation[] = []
  let previousEnd = 0
  for (const [at, marker] of markers.entries()) {
    const before = text.slice(previousEnd, marker.start)
    const previous = citations.at(-1)
    previousEnd = marker.end
    if (previous && ADJOINING.test(before)) {
      previous.names.push(...marker.names)
      continue
    }
    const last = lastAdjoining(text, markers, at)
    const after = text.slice(markers[last]!.end, markers[last + 1]?.start)
    citations.push({
      names: marker.names,
      claim: claimOf(before, after, { isFirst: !previous, isLast: last === markers.length - 1 }),
    })
  }
  return citations
}

const ADJOINING = /^[ ,;]{0,3}$/

/** Markers in a row, as in `[1][2]`, make one citation. */
function lastAdjoining(text: string, markers: Marker[], first: number): number {
  let last = first
  while (markers[last + 1] && ADJOINING.test(text.slice(markers[last]!.end, markers[last + 1]!.start))) last++
  return last
}

function markersOf(text: string, pattern: string): Marker[] {
  return allMatches(text, pattern)
    .filter(([whole]) => whole !== '')
    .map((match) => ({
      start: match.index,
      end: match.index + match[0].length,
      names: [match.slice(1).find(Boolean) ?? match[0]],
    }))
}

function usualMarkers(text: string, known: Known): Marker[] {
  // Brackets in code are code. A marker that is merely set as code still counts.
  const prose = text.replaceAll(CODE, (code) => (/^`\[[^[\]]+\]`$/.test(code) ? code : ' '.repeat(code.length)))
  return [...prose.matchAll(MARKER)].flatMap((match) => {
    const { 0: whole, 2: link, index: start } = match
    const end = start + whole.length
    const inner = (match[1] ?? match[3] ?? match[4] ?? '').trim()
    const isIndexing = /\w/.test(text.charAt(start - 1)) && inner === '0'
    const isButton = LEADS_BUTTON.test(text.slice(Math.max(0, start - 20), start)) && !known.has(inner)
    const isTitle = !link && text[end] === '.' && TITLE.test(inner)
    const named = link ? linkNames(inner, link, known) : namesIn(inner, known)
    const names = named.length === 0 && isTitle ? [inner] : named
    return names.length === 0 || isIndexing || isButton ? [] : { start, end, names }
  })
}

function linkNames(label: string, link: string, known: Known): string[] {
  if (known.has(link) || (known.hasLinks && /^https?:/.test(link))) return [link]
  return known.has(label) || /^\d+$/.test(label) ? [label] : []
}

function namesIn(inner: string, known: Known): string[] {
  if (known.has(inner)) return [inner]
  const parts = inner
    .split(/[,;&]| and /)
    .map((part) => part.trim())
    .filter((part) => part && !LOCATOR.test(part))
  const names = parts.flatMap((part) => (known.has(part) ? part : spread(part.replace(LEADING_LABEL, ''))))
  // "[your name here]" is no citation, but one word in brackets is taken for one.
  const isCitation =
    LEADING_LABEL.test(inner) ||
    names.every((name) => known.has(name) || (/^[^\s"']+$/.test(name) && !NOT_A_SOURCE.test(name)))
  return isCitation ? names : []
}

/** `[1-3]` cites three documents. */
function spread(name: string): string[] {
  const [, first = 0, last = 0] = /^(\d\d?)[-–](\d\d?)$/.exec(name)?.map(Number) ?? []
  return last > first ? Array.from({ length: last - first + 1 }, (_, at) => String(first + at)) : [name]
}

/** A line break, or a stop before a capital that does not follow an initial, a title or a German day. */
const SENTENCE_END =
  /\n|(?<!\b(?:\p{Lu}|Mrs?|Ms|Dr|St|No)|\b(?:am|zum|vom|ab|dem|den) \d\d?)[.!?]["')*]{0,3} +(?=["*¿¡]{0,3}\p{Lu})/u

const SOURCE_LINE = new RegExp(String.raw`^[\s*_(]{0,6}(?:${LABEL}[*_: ]{1,6})?$`, 'i')

/** The sentence that a marker stands in or directly follows, as far as the markers on either side. */
function claimOf(before: string, after: string, { isFirst, isLast }: { isFirst: boolean; isLast: boolean }): string {
  const sentences = before.split(SENTENCE_END)
  const opening = sentences.at(-1) ?? ''
  const rest = after.split(SENTENCE_END)
  const closesText = isLast && after.trim().length <= 1
  // "Source: [fees]" under a text with no other marker is cited for all of it.
  if (isFirst && closesText && sentences.length > 1 && SOURCE_LINE.test(opening))
    return before.slice(0, before.length - opening.length)
  const followsStop = /[.!?]["')*]{0,3} {0,3}$/.test(opening.slice(-8))
  if (followsStop) return opening
  // "[fees] 30 days apply [terms]": the words between two markers of one sentence are the later one's.
  const closing = rest.length > 1 || isLast ? (rest[0] ?? '') : ''
  const isListOfSources = opening.trim() === '' && (sentences.length > 1 || isFirst) && after.startsWith(':')
  return isListOfSources ? '' : `${opening} ${closing}`
}
