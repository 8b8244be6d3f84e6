import type { Place } from '../../domain/problem.ts'

export type PlaceAt = (offset: number) => Place

/** Turns offsets in a text into lines and columns, both from 1. Lines are counted only as far as they are needed. */
export function lineIndex(file: string, text: string, firstLine = 1): PlaceAt {
  const starts = [0]
  const lineEnd = /\r\n?|\n/g
  let counted = false

  return (offset) => {
    while (!counted && starts.at(-1)! <= offset) {
      if (lineEnd.test(text)) starts.push(lineEnd.lastIndex)
      else counted = true
    }
    let [low, high] = [0, starts.length - 1]
    while (low < high) {
      const middle = Math.ceil((low + high) / 2)
      if (starts[middle]! <= offset) low = middle
      else high = middle - 1
    }
    return { file, line: firstLine + low, column: offset - starts[low]! + 1 }
  }
}
