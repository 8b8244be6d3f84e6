import path from 'node:path'
import { folder } from '#testing/files'
import { describe, expect, test } from 'vitest'
import { UsageError } from '../domain/problem.ts'
import { readEntries } from './read-entries.ts'

const read = (name: string, content: string | Buffer, encoding?: string) =>
  readEntries(path.join(folder({ [name]: content }), name), { keyColumn: 'id', encoding })
const values = async (name: string, content: string | Buffer) => (await read(name, content)).map(({ value }) => value)

async function refusal(name: string, content: string | Buffer) {
  const error = await read(name, content).catch((thrown) => thrown)
  expect(error).toBeInstanceOf(UsageError)
  const [{ place, message, remedy }] = error.problems
  return `${place.line}:${place.column} ${message} ${remedy}`
}

const CLEAN = [
  { id: 'a', input: { text: 'Größe: 5 €, “gut”' } },
  { id: 'b', input: { text: '007' } },
]
const table = (separator: string) =>
  ['id|input.text', 'a|"Größe: 5 €, “gut”"', 'b|007', ''].join('\n').replaceAll('|', separator)
const yaml = '- id: a\n  input: { text: "Größe: 5 €, “gut”" }\n- id: b\n  input: { text: 007 }\n'
const lines = CLEAN.map((row) => `${JSON.stringify(row)}\n`).join('')
const utf16 = (text: string) => Buffer.from(text, 'utf16le')
const windows1252 = (text: string) =>
  Buffer.from(text.replaceAll('€', '\x80').replaceAll('“', '\x93').replaceAll('”', '\x94'), 'latin1')

describe('a file as people save it reads as the clean one', () => {
  test.each<[string, string | Buffer]>([
    ['commas.csv', table(',')],
    ['semicolons.csv', table(';')],
    ['pipes.csv', table('|')],
    ['tabs.TSV', table('\t')],
    ['unicode text.txt', utf16(`\ufeff${table('\t')}`)],
    ['big-endian.csv', utf16(`\ufeff${table(',')}`).swap16()],
    ['crlf.csv', `\ufeff${table(',').replaceAll('\n', '\r\n')},\r\n\r\n`],
    ['classic-mac.csv', table(',').replaceAll('\n', '\r')],
    ['titled.csv', `sep=;\nOur "best cases;\n\n${table(';')}`],
    ['shouting.csv', table(',').replace('id,input.text', '"ID", INPUT.TEXT ')],
    ['capitalised.csv', table(',').replace('id,input.text', 'Id,Input . Text')],
    ['padded.csv', table(', ')],
    ['padded.tsv', table('\t ')],
    ['joined.csv', table(',').replace('b,', '# the second export\nid,input.text\nb,')],
    ['data-frame.csv', table(',').replace('id', ',id').replace('\na,', '\n0,a,').replace('\nb,', '\n1,b,')],
    ['list.yml', yaml],
    ['crlf.yaml', `\ufeff${yaml.replaceAll('\n', '\r\n')}`],
    ['documents.yml', `---\n${yaml.replace('- id: b', '...\n---\n# nothing\n---\n- id: b')}---\n`],
    ['merged.yml', yaml.replace('- id: a', '- &first\n  id: a').replace('- id: b', '- <<: *first\n  id: b')],
    ['json.yml', JSON.stringify(CLEAN, null, '\t')],
    ['list.json', JSON.stringify(CLEAN, null, 2)],
    ['lines.json', lines],
    ['lines.jsonl', `\ufeff${lines.replace('\n', '\r\n\r\n\ufeff')}`],
    ['indented.jsonl', CLEAN.map((row) => JSON.stringify(row, null, 2)).join('\n')],
  ])('%s', async (name, content) => {
    expect(await values(name, content)).toEqual(CLEAN)
  })
})

test('a file that is not UTF-8 is refused, unless its encoding is named or marked', async () => {
  for (const bytes of [windows1252(table(',')), utf16(table(','))])
    expect(await refusal('a.csv', bytes)).toMatch(/not UTF-8.*`encoding`/)
  const japanese = Buffer.from('id,input\na,\x93\xfa\x96\x7b\n', 'latin1')
  expect((await read('a.csv', japanese, 'shift_jis'))[0]!.value).toEqual({ id: 'a', input: '日本' })
  for (const bytes of [windows1252(table(';')), `\ufeff${table(';')}`])
    expect((await read('a.csv', bytes, 'windows-1252')).map(({ value }) => value)).toEqual(CLEAN)
})

test('only rows of data count towards the limit on cases', async () => {
  const file = path.join(folder({ 'a.csv': 'id,input\n,\na,1\n# note\nb,2\n,\n' }), 'a.csv')
  expect(await readEntries(file, { keyColumn: 'id', maxCases: 2 })).toHaveLength(2)
  await expect(readEntries(file, { keyColumn: 'id', maxCases: 1 })).rejects.toThrow(/a\.csv:5:1 .*limit/)
})

test('too many YAML documents are refused before they are parsed', async () => {
  const file = path.join(folder({ 'a.yml': 'id: a\n---\nid: b\n---\nid: c\ninput: [\n' }), 'a.yml')
  await expect(readEntries(file, { keyColumn: 'id', maxCases: 2 })).rejects.toThrow(/a\.yml:5:1 .*limit/)
})

test('a non-breaking space after a colon is text inside a value', async () => {
  const text = 'id: a\ninput: Prix:\u00a05\nintent: |\n  Note:\u00a0x\n'
  expect(await values('a.yml', text)).toEqual([{ id: 'a', input: 'Prix:\u00a05', intent: 'Note:\u00a0x\n' }])
})

test('cells stay as typed, and a blank one is absent', async () => {
  const text = 'id,input.customerId,input.SKU,expected.size,constructor.name\n a , 1.10,,5" screen,"two\r\nlines"\n'
  expect(await values('a.csv', text)).toEqual([
    { id: 'a', input: { customerId: ' 1.10' }, expected: { size: '5" screen' }, constructor: { name: 'two\nlines' } },
  ])
})

test('YAML gives only JSON values, and keeps the digits that a number would lose', async () => {
  const text = 'id: a\ninput: [01234, 12345678901234567890, .inf, 2026-07-14, no, 0, -12, 1.5, null]'
  expect(await values('a.yml', text)).toEqual([
    { id: 'a', input: ['01234', 12345678901234567890n, '.inf', '2026-07-14', 'no', 0, -12, 1.5, null] },
  ])
})

test.each([
  ['a.yml', '# cases\n- id: a\n- id: b\n  input:\n    "list": [x, y]\n', [3, 3], [5, 17]],
  ['a.json', '[{"id": "a"},\r\n {"id": "b", "input":\r\n  {"l\\u0069st": ["x", "y"]}}]', [2, 2], [3, 23]],
  ['a.csv', 'Title\nid,input.list.0,input.list.1\na,"x\ny",\nb,"x,x",y\n', [5, 1], [5, 9]],
])('%s knows where its values stand', async (name, content, ofCase, ofItem) => {
  const entry = (await read(name, content))[1]!
  const at = (...keys: (string | number)[]) => [entry.placeOf(keys).line, entry.placeOf(keys).column]
  expect([at(), at('absent'), at('input', 'list', 1)]).toEqual([ofCase, ofCase, ofItem])
})

describe('a file that cannot be read is refused with its place and cause', () => {
  const nested = (levels: number) => `${'['.repeat(levels)}${']'.repeat(levels)}`
  const chain = (links: number, link: (previous: string) => string) =>
    Array.from({ length: links }, (_, i) => `k${i}: &k${i} ${link(i ? `*k${i - 1}` : 'x')}`).join('\n')

  test.each<[string, string | Buffer, RegExp]>([
    ['tab.yml', 'id: a\ninput:\n\tx: 1\n', /^3:\d+ .*Indent with spaces/],
    ['tab-in-list.yml', '- id: a\n\tinput: x\n', /^2:\d+ .*Indent with spaces/],
    ['hard-space.yml', '- id:\u00a0a\n  input: x\n', /^1:6 A non-breaking space follows `id:`/],
    ['hard-space-alone.yml', 'id: a\ninput:\n  message:\u00a0hi\n', /^3:11 A non-breaking space follows `message:`/],
    ['colon.yml', 'id: a\ninput: Note: hello\n', /^2:\d+ .*in quotes/],
    ['template.yml', 'id: a\nvalue: {{ expected.fee }}\n', /^2:\d+ .*starts with `\{\{`/],
    ['escape.yml', 'pattern: "\\d+"\n', /^1:\d+ .*single quotes/],
    ['twice.yml', 'id: a\ninput: 1\nid: b\n', /^3:1 The key `id` is given twice/],
    ['cycle.yml', 'id: a\ninput: &x [*x]\n', /^2:12 .*inside its own anchor/],
    ['bomb.yml', chain(9, (previous) => `[${Array(9).fill(previous).join()}]`), /aliases .* 1,000,000 nodes/],
    ['wide.yml', `a: &a ${'x'.repeat(100_000)}\nb: [${Array(700).fill('*a').join()}]`, /aliases .* 64 MiB/],
    ['deep-aliases.yml', chain(120, (previous) => `[${previous}]`), /limit of 100 levels/],
    ['deep.yml', `a: ${nested(20_000)}`, /limit of 100 levels/],
    ['deep.json', nested(101), /^1:101 .*limit of 100 levels/],
    ['twice.json', '{"id": "a",\n "id": "b"}', /^2:2 The key `id` is given twice/],
    ['comma.json', '[{"id": "a"},\n]', /^2:1 .*Remove the comma/],
    ['comment.json', '{\n  // a case\n  "id": "a"}', /^2:3 .*no comments/],
    ['python.jsonl', '{"id": "a"}\n{"id": "b", "input": None}', /^2:22 .*`null`/],
    ['cut.jsonl', '{"id": "a"}\n{"id": ', /^2:8 .*cut short/],
    ['windows-path.json', '{"id": "C:\\data"}', /^1:8 .*backslash/],
    ['headless.csv', 'name,input\na,b\n', /^1:1 .*no row has a cell `id`/],
    ['unquoted.csv', 'id,input\na,Hello, world\n', /^2:9 .*no header.*double quotes/],
    ['open-quote.csv', 'id,input\na,"x\ny"\nb,"oops\nc,fine\n', /^4:1 .*not closed/],
    ['swallowed-rows.csv', 'id,input\na,"oops\nb,fine\nc,"x, y"\n', /^2:1 .*not closed/],
    ['columns.csv', 'id,input,Input\na,b,c\n', /^1:10 .*`input` is given twice/],
    ['whole-and-part.csv', 'id,input,input.x\na,b,c\n', /^2:5 .*`input.x`/],
    ['proto.csv', 'id,input.__proto__.x\na,b\n', /^1:4 .*reserved/],
    ['mixed.csv', Buffer.concat([Buffer.from('id,input\na,é\n'), windows1252('b,é\n')]), /^3:3 .*not UTF-8/],
    ['workbook.csv', Buffer.from('PK\x03\x04'), /workbook.*`.xlsx`/],
  ])('%s', async (name, content, expected) => {
    expect(await refusal(name, content)).toMatch(expected)
  })

  test('100 levels are within the limit', async () => {
    expect(await values('a.json', nested(100))).toHaveLength(1)
    expect(await values('a.yml', `a: ${nested(99)}`)).toHaveLength(1)
    expect(await refusal('a.yml', `a: ${nested(100)}`)).toMatch(/100 levels/)
  })
})
