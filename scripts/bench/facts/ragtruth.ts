import fs from 'node:fs'
import path from 'node:path'
import type { Json } from '../../../src/domain/json.ts'
import { outcomesOn } from '../gate-replies.ts'
import { printTable, share } from './figures.ts'

interface Label {
  text: string
}

interface Line {
  source: Json
  responses: { response: string; labels: Label[] }[]
}

interface Reply {
  task: string
  half: 'even' | 'odd'
  kind: 'clean' | 'invented'
  output: string
  source: string
  labels: Label[]
}

const TASKS = ['qa', 'summary', 'data2txt']

/** A labelled span with a digit that is not a list marker or a pointer to a passage. */
function isNumeric({ text }: Label): boolean {
  const withoutMarkers = text.replaceAll(/^\s*\d+[.)]\s/gm, '')
  return /\d/.test(withoutMarkers.replaceAll(/\b(?:passage|step)s?\s+\d+(?:(?:,|,? and|&)\s*\d+)*/gi, ''))
}

function readReplies(folder: string): Reply[] {
  return TASKS.flatMap((task) => {
    const lines = fs
      .readFileSync(path.join(folder, `ragtruth_${task}.jsonl`), 'utf8')
      .trim()
      .split('\n')
    return lines.flatMap((line, at) => {
      const { source, responses } = JSON.parse(line) as Line
      return responses
        .filter(({ labels }) => labels.length === 0 || labels.some(isNumeric))
        .map(({ response, labels }): Reply => ({
          task,
          half: at % 2 === 0 ? 'even' : 'odd',
          kind: labels.length === 0 ? 'clean' : 'invented',
          // Summaries repeat a word limit from a prompt that the corpus does not include.
          output: response.replaceAll(/\b\d+[- ]words?\b|\bword count:? \d+/gi, ''),
          source: typeof source === 'string' ? source : JSON.stringify(source),
          labels,
        }))
    })
  })
}

function failsDigitCheck({ output, source }: Reply): boolean {
  const known = new Set(source.match(/\d+/g))
  return (output.match(/\d+/g) ?? []).some((digits) => !known.has(digits))
}

export function benchRagtruth(folder: string): void {
  const replies = readReplies(folder)
  const outcomes = outcomesOn(
    replies.map(({ output, source }) => ({ output, context: [{ id: 'source', text: source }] })),
    { oracle: 'grounded' },
  )
  const flagged = new Set(replies.filter((_, at) => outcomes[at]!.status !== 'pass'))
  function row(name: string, some: Reply[], isFlagged = (reply: Reply): boolean => flagged.has(reply)): string[] {
    const shares = ['clean', 'invented'].map((kind) => {
      const ofKind = some.filter((reply) => reply.kind === kind)
      return share(ofKind.filter(isFlagged).length, ofKind.length)
    })
    return [name, ...shares]
  }
  printTable(
    'RAGTruth',
    ['responses', 'false accusations', 'numeric inventions caught'],
    [
      row('all', replies),
      ...['even', 'odd'].map((half) =>
        row(
          `${half} lines`,
          replies.filter((reply) => reply.half === half),
        ),
      ),
      ...TASKS.map((task) =>
        row(
          task,
          replies.filter((reply) => reply.task === task),
        ),
      ),
      row('all, by comparing runs of digits', replies, failsDigitCheck),
    ],
  )
}
