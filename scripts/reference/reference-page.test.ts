import { expect, test } from 'vitest'
import { COMMANDS } from '../../src/cli/commands/list.ts'
import { ORACLES } from '../../src/oracles/list.ts'
import { CHANGES } from '../../src/relations/list.ts'
import { TARGETS } from '../../src/targets/list.ts'
import { referencePage } from './reference-page.ts'

const page = await referencePage()

test('every definition has a heading', () => {
  const headings = [
    ...ORACLES.map(({ name }) => `Oracle \`${name}\``),
    ...TARGETS.map(({ name }) => `Target \`${name}\``),
    ...CHANGES.map(({ name }) => `Change \`${name}\``),
    ...COMMANDS.map(({ name }) => `\`passband ${name}\``),
  ]
  expect(headings.filter((heading) => !page.includes(`\n### ${heading}\n`))).toEqual([])
})

test.each([
  '| `alpha` | number | `0.01` |',
  '| `severity` | `blocking`, `distributional` | **required** |',
  '| `recheck.runs` | whole number | `10` |',
  '| `concurrency` | whole number',
  '| `scope` | list of text or text | `["**"]` |',
  '| `--out <dir>` | `.passband` |',
  '| `--seed <n>` | random |',
  '| `config` | `passband.yml` |',
])('it has the row %s', (row) => {
  expect(page).toContain(`\n${row}`)
})
