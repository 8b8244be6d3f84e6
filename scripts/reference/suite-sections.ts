import { ORACLES } from '../../src/oracles/list.ts'
import type { Oracle } from '../../src/oracles/oracle.ts'
import { CHANGES } from '../../src/relations/list.ts'
import { caseSchema } from '../../src/suite/schema/case-schema.ts'
import { propertySchema } from '../../src/suite/schema/property-schema.ts'
import { suiteSchema } from '../../src/suite/schema/suite-schema.ts'
import { TARGETS } from '../../src/targets/list.ts'
import { targetSchema } from '../../src/targets/schema.ts'
import { keysOf, keyTable, type Schema, typesOf, withoutKeys, written } from './key-table.ts'
import { section, sentence, table } from './markdown.ts'

const COSTS: Record<string, string> = { process: 'It runs in a child process.', model: 'It calls a model.' }

export function suiteSection(): string {
  const suite = written(suiteSchema)
  const nested = keysOf(suite).filter(([key, part]) => key !== 'target' && key !== 'teardown' && keyTable(part))
  return section(
    2,
    'Suite',
    'The keys of `passband.yml`. [Targets](#targets) and [properties](#properties) have sections of their own.',
    keyTable(suite, () => false),
    ...nested.map(([key, part]) => section(3, `\`${key}\``, part.description, keyTable(part))),
  )
}

export function caseSection(): string {
  const suiteKeys = new Set(keysOf(written(suiteSchema)).map(([key]) => key))
  const testCase = written(caseSchema)
  const shared = keysOf(testCase).flatMap(([key]) => (suiteKeys.has(key) ? `\`${key}\`` : []))
  return section(
    2,
    'Case',
    'A case needs `input` or `turns`.',
    keyTable(withoutKeys(testCase, (key) => suiteKeys.has(key))),
    `It also takes these keys of the [suite](#suite): ${shared.join(', ')}.`,
  )
}

export function propertySection(): string {
  return section(
    2,
    'Properties',
    "The keys of every property. Its [oracle](#oracles)'s options stand beside them, and `change` takes one of the [changes](#changes).",
    keyTable(written(propertySchema), (path) => path !== 'change'),
  )
}

export function oracleSection(): string {
  const rows = ORACLES.map(({ name, summary }) => [`[\`${name}\`](#oracle-${name})`, summary])
  return section(2, 'Oracles', table(['oracle', 'matches when'], rows), ...ORACLES.map(oracleEntry))
}

function oracleEntry({ name, summary, options, needs, cost }: Oracle): string {
  const evidence =
    Array.isArray(needs) && needs.length > 0 && `It needs ${needs.map((one) => `\`${one}\``).join(', ')}.`
  const facts = [sentence(`matches when ${summary}`), evidence, typeof cost === 'string' && COSTS[cost]]
  return section(
    3,
    `Oracle \`${name}\``,
    facts.filter(Boolean).join(' '),
    keyTable(written(options)) || 'It has no options.',
  )
}

export function targetSection(): string {
  const isKind = (key: string): boolean => TARGETS.some(({ name }) => name === key)
  return section(
    2,
    'Targets',
    '`target` has exactly one of the kinds below, and any of these settings.',
    keyTable(withoutKeys(written(targetSchema), isKind)),
    ...TARGETS.map(({ name, options }) => {
      const schema = written(options)
      return section(3, `Target \`${name}\``, schema.description, optionsOf(schema))
    }),
  )
}

export function changeSection(): string {
  return section(
    2,
    'Changes',
    "A relation's `change` has exactly one of these keys.",
    ...CHANGES.map(({ name, summary, options }) =>
      section(3, `Change \`${name}\``, sentence(summary), optionsOf(written(options))),
    ),
  )
}

function optionsOf(schema: Schema): string {
  const value = schema.type === 'object' ? '' : `Its value: ${typesOf(schema)}.`
  return [value, keyTable(schema)].filter(Boolean).join('\n\n')
}
