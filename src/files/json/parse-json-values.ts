import { parseJson } from '../../domain/json.ts'
import type { Entry } from '../entry.ts'
import { type Branches, outline } from '../outline.ts'
import { lineIndex } from '../text/line-index.ts'
import { scanJson } from './scan-json.ts'

/** The JSON values of a text, one after another. That covers a JSON file and JSON Lines, whatever the file's name. */
export function parseJsonValues(file: string, text: string, { firstLine = 1, most = Infinity } = {}): Entry[] {
  const placeAt = lineIndex(file, text, firstLine)
  const offsetOf = outline((node) => {
    const branches: Branches = new Map()
    scanJson(text, node, placeAt, branches)
    return branches
  })

  const entries: Entry[] = []
  for (let at = nextValue(text, 0); at < text.length && entries.length < most;) {
    const root = { offset: at, node: at }
    const end = scanJson(text, at, placeAt)
    const value = parseJson(text.slice(at, end))!
    entries.push({ value, placeOf: (path) => placeAt(offsetOf(root, path)) })
    at = nextValue(text, end)
  }
  return entries
}

/** Files that were joined keep their byte-order marks. */
function nextValue(text: string, from: number): number {
  const gap = /[ \t\r\n\uFEFF]*/y
  gap.lastIndex = from
  return from + gap.exec(text)![0].length
}
