import { strToU8, zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { jsonLines } from '#testing/files'
import { testHost } from '#testing/host'
import { invariant, project } from '#testing/project'
import { loadSuite } from './load-suite.ts'

const APP = { 'app.mjs': 'export default ({ input }) => JSON.stringify(input)' }
const suiteOf = (cases: unknown[]) => ({
  target: { module: 'app.mjs' },
  cases,
  required_properties: [invariant('p', 'expr', { expr: 'true' })],
})
async function load(cases: unknown[], files: Record<string, unknown>) {
  const { dir } = project({ 'passband.yml': suiteOf(cases), ...APP, ...files })
  return (await loadSuite('passband.yml', testHost({ cwd: dir }))).cases
}

function workbook(rows: string[][], padding = '') {
  const cells = (row: string[], at: number) =>
    row.map((text, column) => `<c r="${'ABC'[column]}${at + 1}" t="inlineStr"><is><t>${text}</t></is></c>`).join('')
  const parts = {
    'xl/workbook.xml': '<workbook xmlns:r="r"><sheets><sheet name="Set" sheetId="1" r:id="a"/></sheets></workbook>',
    'xl/_rels/workbook.xml.rels':
      '<Relationships><Relationship Id="a" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet" Target="worksheets/sheet1.xml"/></Relationships>',
    'xl/worksheets/sheet1.xml': `<worksheet><sheetData>${rows.map((row, at) => `<row r="${at + 1}">${cells(row, at)}</row>`).join('')}</sheetData></worksheet>${padding}`,
  }
  return Buffer.from(
    zipSync(Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, strToU8(text)])), { level: 1 }),
  )
}

const ROWS = [{ 'The Question': 'Two, and two?', Topic: 'sums; easy' }, { 'The Question': 'What is {{ output }}?' }]
const CSV = 'Our questions\n\nThe Question,Topic\n"Two, and two?",sums; easy\nWhat is {{ output }}?,\n'

test.each([
  ['set.jsonl', jsonLines(ROWS)],
  ['set.json', { version: 2, examples: ROWS }],
  ['set.yml#data.test', { data: { train: [{}], test: ROWS } }],
  ['set.csv', CSV],
  ['set.xlsx#Set', workbook([['The Question', 'Topic'], ['Two, and two?', 'sums; easy'], ['What is {{ output }}?']])],
])('%s maps to the same cases, with the same ids', async (from, content) => {
  const mapping = { from, input: '{{ row["The Question"] }}', slices: ['{{ row.Topic }}'] }
  expect(
    (await load([mapping], { [from.split('#')[0]!]: content })).map(({ id, input, slices }) => [id, input, slices]),
  ).toEqual([
    [expect.stringMatching(/^two_and_two_\w{8}$/), 'Two, and two?', ['sums', 'easy']],
    [expect.stringMatching(/^what_is_output_\w{8}$/), 'What is {{ output }}?', []],
  ])
})

test("an id survives reordering, and a row's text is no template in a property", async () => {
  const echo = invariant('echo', 'contains', { value: '{{ row.q }}' })
  const app = project({
    'passband.yml': suiteOf([{ from: 'set.jsonl', input: '{{ row.q }}', required_properties: [echo] }]),
    ...APP,
  })
  const ids = async (...questions: string[]) => {
    app.write({ 'set.jsonl': jsonLines(questions.map((q) => ({ q }))) })
    const { code, result } = await app.passband(['run'])
    expect(code).toBe(0)
    return result.cases.map(({ id }) => id)
  }
  const before = await ids('a', '{{ nothing }}')
  expect((await ids('new', '{{ nothing }}', 'a', 'a')).slice(1, 3)).toEqual(before.toReversed())
})

test.each([
  [['set.jsonl'], 'input: "{{ row.question }}", expected: "{{ row.answer }}"'],
  [['set.csv'], 'from: "set.csv", input: "{{ row.question }}"'],
  [[{ from: 'set.jsonl', input: '{{ row.qestion }}' }], 'Did you mean `question`?'],
  [['big.xlsx'], 'once unpacked'],
  [['cut.xlsx'], 'no workbook'],
])('%j is told: %s', async (cases, message) => {
  const big = cases[0] === 'big.xlsx' && { 'big.xlsx': workbook([['id']], ' '.repeat(65 * 2 ** 20)) }
  const files = {
    'set.jsonl': jsonLines([{ question: 'a', answer: 'b' }]),
    'set.csv': 'question,answer\na,b\n',
    'cut.xlsx': workbook([['id']]).subarray(0, 300),
    ...big,
  }
  expect((await project({ 'passband.yml': suiteOf(cases), ...APP, ...files }).passband(['validate'])).log).toContain(
    message,
  )
})

test.each([
  [
    'goldens.json',
    [{ input: 'Q', actual_output: null, expected_output: 'A', context: ['D'], source_file: null }],
    { input: 'Q', expected: 'A', context: [{ text: 'D' }] },
  ],
  [
    'ragas.jsonl',
    jsonLines([{ user_input: 'Q', reference: 'A', reference_contexts: ['D'] }]),
    { input: 'Q', expected: 'A', context: [{ text: 'D' }] },
  ],
  [
    'pydantic.yaml',
    { cases: [{ name: 'one', inputs: { q: 'Q' }, expected_output: 'A' }], evaluators: [] },
    { id: 'one', input: { q: 'Q' }, expected: 'A' },
  ],
  [
    'samples.jsonl',
    jsonLines([{ input: [{ role: 'user', content: 'Q' }], ideal: ['A'] }]),
    { input: [{ content: 'Q' }], expected: ['A'] },
  ],
  [
    'langsmith.jsonl',
    jsonLines([{ inputs: { question: 'Q' }, outputs: { answer: 'A' } }]),
    { input: { question: 'Q' }, expected: { answer: 'A' } },
  ],
  ['langsmith.csv', 'input_question,output_answer\nQ,A\n', { input: 'Q', expected: 'A' }],
  ['sheet.csv', "User's Question,Expected Answer\nWhy?,Because\n", { input: 'Why?', expected: 'Because' }],
  ['mt.jsonl', jsonLines([{ question_id: 81, turns: ['A', 'B'] }]), { id: '81', turns: ['A', 'B'] }],
  ['items.jsonl', jsonLines([{ item: { ticket_text: 'Q', correct_label: 'A' } }]), { input: 'Q', expected: 'A' }],
  ['columns.json', { question: ['Q'], ground_truth: ['A'] }, { input: 'Q', expected: 'A' }],
  ['fr.jsonl', jsonLines([{ 'énoncé "1"': 'Pourquoi ?' }]), { input: 'Pourquoi ?' }],
])('`init --from %s` writes its mapping', async (name, content, wanted) => {
  const app = project({ [name]: content })
  expect((await app.passband(['init', '--from', name])).code).toBe(0)
  expect((await loadSuite('passband.yml', testHost({ cwd: app.dir }))).cases).toMatchObject([wanted])
})
