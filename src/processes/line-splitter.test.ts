import fc from 'fast-check'
import { expect, test } from 'vitest'
import { lineSplitter } from './line-splitter.ts'

test('lines come out whole wherever the bytes are cut', () => {
  const line = fc.string({ unit: 'grapheme' }).filter((text) => !text.includes('\n'))
  const survives = fc.property(fc.array(line), fc.integer({ min: 1, max: 9 }), (lines, size) => {
    const bytes = Buffer.from(lines.map((text) => `${text}\n`).join(''))
    const found: string[] = []
    const split = lineSplitter((text) => found.push(text))
    for (let at = 0; at < bytes.length; at += size) split(bytes.subarray(at, at + size))
    expect(found).toEqual(lines)
  })
  fc.assert(survives, { seed: 1 })
})

test('a line past the limit is refused before it ends', () => {
  const split = lineSplitter(() => {}, 4)
  expect(['abcd\nab', 'cd', 'e'].map((text) => split(Buffer.from(text)))).toEqual([true, true, false])
})
