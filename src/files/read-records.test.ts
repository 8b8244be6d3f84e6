import fs from 'node:fs'
import path from 'node:path'
import { folder, jsonLines } from '#testing/files'
import { expect, test } from 'vitest'
import { readData } from './read-data.ts'
import { readRecords } from './read-records.ts'
import { readText } from './read-text.ts'

const fileWith = (name: string, content: string | Buffer) => path.join(folder({ [name]: content }), name)

async function records(file: string, encoding?: string) {
  const all = []
  for await (const { value, place } of readRecords(file, { keyColumn: 'case_id', encoding }))
    all.push({ value, line: place.line })
  return all
}

const many = Array.from({ length: 6000 }, (_, i) => ({ case_id: `c${i}`, output: 'é'.repeat(i % 90) }))

test.each<[string, (text: string) => string | Buffer]>([
  ['UTF-8', (text) => text],
  ['CRLF with no last line end', (text) => `\ufeff${text.replaceAll('\n', '\r\n').trimEnd()}`],
  ['CR', (text) => text.replaceAll('\n', '\r')],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['Windows-1252', (text) => Buffer.from(text, 'latin1')],
])('streams lines across chunks in %s', async (name, save) => {
  const read = await records(
    fileWith('runs.jsonl', save(jsonLines(many))),
    name.startsWith('Windows') ? name : undefined,
  )
  expect(read).toEqual(many.map((value, i) => ({ value, line: i + 1 })))
})

test.each([
  ['runs.json', jsonLines(many.slice(0, 2))],
  ['runs.json', JSON.stringify(many.slice(0, 2))],
  ['runs.jsonl', JSON.stringify(many.slice(0, 2), null, 2)],
  [
    'runs.jsonl',
    many
      .slice(0, 2)
      .map((row) => JSON.stringify(row, null, 2))
      .join('\n'),
  ],
  ['runs.log', jsonLines(many.slice(0, 2))],
  ['runs.yml', "- { case_id: c0, output: '' }\n- { case_id: c1, output: é }"],
])('the content of %s decides how it is read', async (name, content) => {
  expect((await records(fileWith(name, content))).map(({ value }) => value)).toEqual(many.slice(0, 2))
})

test("a table's trace and usage are data, and its output is text", async () => {
  const text = 'Case ID;output;tool_calls;usage.cost_usd\na;007;"[{""name"": ""refund""}]";0,25\nb;{};[];\n'
  expect(await records(fileWith('runs.csv', text))).toEqual([
    { value: { case_id: 'a', output: '007', tool_calls: [{ name: 'refund' }], usage: { cost_usd: 0.25 } }, line: 2 },
    { value: { case_id: 'b', output: '{}', tool_calls: [] }, line: 3 },
  ])
})

test.each([
  ['{"case_id": "a"}\n\n{"case_id": "b", "output": "cut', /runs\.jsonl:3:\d+ .*no closing quote/],
  ['{"case_id": "a"}\n42\n', /runs\.jsonl:2:1 A record must be an object/],
  [`{"case_id": "a"}\n{"output": ${'['.repeat(5000)}${']'.repeat(5000)}}`, /runs\.jsonl:2:\d+ .*100 levels/],
])('a bad line is refused, never skipped', async (content, expected) => {
  await expect(records(fileWith('runs.jsonl', content))).rejects.toThrow(expected)
})

test.each([
  ['latency_ms\na;1250 ms', /runs\.csv:2:3 `latency_ms` must be a plain number, found `1250 ms`/],
  ['latency_ms\na;1,250', /found `1,250`/],
  ['latency_ms;usage.cost_usd\na;1.250;\nb;900;0,25', /runs\.csv:2:3 .*found `1.250`/],
  ['usage.input_tokens\na;1.200', /`usage.input_tokens` must be a plain number/],
  ['usage.cost_usd\na;#DIV/0!', /`usage.cost_usd` must be a plain number/],
])('a number in a table that is in doubt is refused: %j', async (rest, expected) => {
  await expect(records(fileWith('runs.csv', `case_id;${rest}\n`))).rejects.toThrow(expected)
})

test('a table may have a latency with three decimals, and a Markdown fence around it', async () => {
  expect(await records(fileWith('runs.csv', '```csv\ncase_id,latency_ms\na,812.345\n```\n'))).toEqual([
    { value: { case_id: 'a', latency_ms: 812.345 }, line: 3 },
  ])
})

test('a missing file gets the nearest name, and a folder is not a file', async () => {
  const dir = folder({ 'runs.jsonl': '' })
  await expect(records(path.join(dir, 'run.jsonl'))).rejects.toThrow(/does not exist.*Did you mean `runs.jsonl`/s)
  expect(() => readText(dir)).toThrow(/a folder/)
  expect(await records(path.join(dir, 'runs.jsonl'))).toEqual([])
})

test('a file over the limit is refused unread', () => {
  const file = fileWith('cases.yml', '')
  fs.truncateSync(file, 64 * 2 ** 20 + 1)
  expect(() => readText(file)).toThrow(/limit of 64 MiB/)
})

test('readData takes exactly one document', async () => {
  expect(await readData(fileWith('a.yml', '---\ntype: object\n---\n'))).toEqual({ type: 'object' })
  await expect(readData(fileWith('a.yml', '# nothing\n'))).rejects.toThrow(/empty/)
  await expect(readData(fileWith('a.yml', 'a: 1\n---\nb: 2\n'))).rejects.toThrow(/a\.yml:3:1 A second document/)
})
