import fc from 'fast-check'
import { expect, test } from 'vitest'
import { jsonText, parseJson } from '../domain/json.ts'
import { UsageError } from '../domain/problem.ts'
import { parseJsonValues } from './json/parse-json-values.ts'
import { parseTable } from './table/parse-table.ts'
import { decoderFor } from './text/decode.ts'
import { lineIndex } from './text/line-index.ts'
import { yamlText } from './yaml-text.ts'
import { parseYaml } from './yaml/parse-yaml.ts'

const SEEDED = { seed: 20, numRuns: 400 }
const json = fc.jsonValue({ stringUnit: 'binary' }).map((value) => parseJson(JSON.stringify(value))!)
const soupOf = (...pieces: string[]) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((all) => all.join(''))

function unlessRefused<Value>(read: () => Value): Value | undefined {
  try {
    return read()
  } catch (error) {
    expect(error).toBeInstanceOf(UsageError)
    expect((error as UsageError).problems[0]!.place!.line).toBeGreaterThan(0)
    return undefined
  }
}

test('JSON and YAML that we write read back the same', () => {
  fc.assert(
    fc.property(json, fc.constantFrom(0, 1, 4), (value, indent) => {
      expect(parseJsonValues('a', jsonText(value, indent))[0]!.value).toEqual(value)
      expect(parseYaml('a', yamlText({ value }))[0]!.value).toEqual({ value })
    }),
    SEEDED,
  )
})

test('the JSON scanner takes for one value just what JSON.parse does', () => {
  const text = soupOf(
    '[',
    ']',
    '{',
    '}',
    ',',
    ':',
    '"a"',
    '"',
    '\\',
    'u00e9',
    '0',
    '1',
    '-',
    '.',
    'e',
    'true',
    ' ',
    '\n',
  )
  fc.assert(
    fc.property(text, (source) => {
      const entries = unlessRefused(() => parseJsonValues('a', source))
      expect(entries?.length === 1 ? entries[0]!.value : undefined).toEqual(parseJson(source))
    }),
    { ...SEEDED, numRuns: 2000 },
  )
})

test('any text is read or refused with a place, as YAML and as a table', () => {
  const text = soupOf(
    'id',
    'a',
    ': ',
    '- ',
    '\n',
    '  ',
    '\t',
    '&a ',
    '*a',
    '<<',
    '[',
    ']',
    '{',
    '}',
    ',',
    '"',
    '|',
    '---',
    '.',
    '?',
  )
  fc.assert(
    fc.property(text, (source) => {
      for (const parse of [() => parseYaml('a', source), () => parseTable('a', `id,a\n${source}`, 'id')]) {
        for (const entry of unlessRefused(parse) ?? []) expect(entry.placeOf(['a', 0]).column).toBeGreaterThan(0)
      }
    }),
    { ...SEEDED, numRuns: 1000 },
  )
})

test('a table keeps its cells and knows their lines, with any separator and line end', () => {
  const cell = soupOf('a', ' ', ',', ';', '\t', '|', '"', '\n', 'é', '0').filter((text) => text.trim() !== '')
  const layout = fc.tuple(fc.constantFrom(',', ';', '\t', '|'), fc.constantFrom('\n', '\r\n', '\r'))
  fc.assert(
    fc.property(fc.array(cell, { maxLength: 5 }), layout, (cells, [separator, lineEnd]) => {
      const quote = (text: string) =>
        /["\n]/.test(text) || text.includes(separator) ? `"${text.replaceAll('"', '""')}"` : text
      const text = [`id${separator}input`, ...cells.map((one, i) => `row${i}${separator}${quote(one)}`)].join('\n')
      const entries = parseTable('a', text.replaceAll('\n', lineEnd), 'id')
      expect(entries.map(({ value }) => value)).toEqual(cells.map((input, i) => ({ id: `row${i}`, input })))
      for (const [i, entry] of entries.entries())
        expect(text.split('\n')[entry.placeOf([]).line! - 1]).toMatch(`row${i}`)
    }),
    SEEDED,
  )
})

test('text survives each encoding, and an offset finds its character', () => {
  fc.assert(
    fc.property(fc.array(fc.string({ unit: 'grapheme' })), fc.nat(), (parts, pick) => {
      const text = ['id', ...parts].join('\n')
      const utf16 = Buffer.from(`\ufeff${text}`, 'utf16le')
      for (const bytes of [Buffer.from(text), Buffer.from(`\ufeff${text}`), utf16, Buffer.from(utf16).swap16()]) {
        expect(decoderFor('a', bytes)(bytes, false)).toBe(text)
      }
      const offset = pick % text.length
      const { line, column } = lineIndex('a', text)(offset)
      expect(`${text.split('\n')[line! - 1]}\n`[column! - 1]).toBe(text[offset])
    }),
    SEEDED,
  )
})
