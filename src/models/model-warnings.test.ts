import { expect, test } from 'vitest'
import { aCase, aProperty, aSuite } from '#testing/samples'
import { familyOf, isFloating, modelWarnings } from './model-warnings.ts'

test('floating aliases are told from pinned names', () => {
  const floating = ['gpt-4o', 'openai/o3-mini', 'claude-sonnet-4-5', 'mistral-large-latest', 'llama3:latest']
  const pinned = ['gpt-4o-2024-08-06', 'gpt-4-0613', 'claude-sonnet-4-5-20250929', 'gemini-2.0-flash-001']
  const unknown = ['text-embedding-3-small', 'gpt-oss-20b', 'our-own']
  expect([...floating, ...pinned, ...unknown].filter((model) => isFloating({ provider: 'openai', model }))).toEqual(
    floating,
  )
})

test('families', () => {
  const names = ['o3-mini', 'openai/gpt-5', 'us.anthropic.claude-x', 'ollama/qwen3', 'acme-large']
  expect(names.map(familyOf)).toEqual(['GPT', 'GPT', 'Claude', 'Qwen', 'acme'])
})

test("a judge of the target's family is found in the suite or in the runs", () => {
  const judge = { provider: 'openai' as const, model: 'gpt-4o-2024-08-06' }
  const suite = aSuite({ models: { judge, unused: { ...judge, model: 'gpt-4o' } } })
  const properties = [aProperty({ oracle: 'judge', options: {}, models: ['judge'], graded: true })]
  const kinds = (model?: string, reported: string[] = []) =>
    modelWarnings(suite, [aCase({ properties, environment: { model } })], () => reported).map(({ kind }) => kind)
  expect([kinds('o3'), kinds(undefined, ['gpt-5']), kinds('claude-x')]).toEqual([
    ['judge_same_family'],
    ['judge_same_family'],
    [],
  ])
})
