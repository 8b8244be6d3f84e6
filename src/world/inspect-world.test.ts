import path from 'node:path'
import { expect, test } from 'vitest'
import { folder } from '#testing/files'
import { inspectWorld, toolIdentity } from './inspect-world.ts'
import { gatewaySchema, toolsSchema } from './schema.ts'

test.each([
  [{ tools: { a: { parameters: { type: 'objekt' } } } }, 'tools.a.parameters', 'not a valid JSON Schema'],
  [{ tools: { a: { parameters: { requird: ['id'] } } } }, 'tools.a.parameters', 'requird'],
  [{ tools: { login: {}, a: { requires: [{ after: 'logn' }] } } }, 'tools.a.requires.0.after', 'Did you mean `login`'],
  [{ tools: { a: { requires: [{}] } } }, 'tools.a.requires.0', 'requires nothing'],
  [{ tools: { a: { requires: [{ expr: 'arg.x' }] } } }, 'tools.a.requires.0.expr', 'Did you mean `args`'],
  [{ tools: { a: { when: [{ result: 1 }] } } }, 'tools.a.when.0', 'when it applies'],
  [{ tools: { a: { when: [{ if: '1 +' }] } } }, 'tools.a.when.0.if', 'not valid'],
  [{ tools: { a: { sequence: [{ set: { n: '{{ stat.n }}' } }] } } }, 'tools.a.sequence.0.set.n', '`state`'],
  [{ tools: { a: { result: 1, result_template: 2 } } }, 'tools.a.result_template', 'both'],
  [{ tools: { a: { state: { n: 1 } }, b: { state: { n: 2 } } } }, 'tools.b.state.n', 'another first value'],
  [{ gateway: { script: ['a', {}] } }, 'gateway.script.1', 'says nothing'],
  [{ gateway: { script: [{ text: 'a', error: { status: 500 } }] } }, 'gateway.script.0', 'both'],
  [{ gateway: { replay: { ignore_patterns: ['('] } } }, 'gateway.replay.ignore_patterns.0', 'not valid'],
  [{ environment: { mode: 'replay' } }, 'environment.mode', '--record'],
])('%j is refused at %s', async (setting, place, words) => {
  const { issues } = await inspectWorld(setting as never, folder())
  expect(issues.map((issue) => issue.path.join('.'))).toEqual([place])
  expect(`${issues[0]?.message} ${issues[0]?.remedy}`).toContain(words)
})

test('a recording is one of the files of a case, and need not exist yet', async () => {
  const dir = folder()
  const inspected = await inspectWorld({ environment: { mode: 'replay', recording: 'a.json' } }, dir)
  expect(inspected).toEqual({ issues: [], files: [path.join(dir, 'a.json')] })
})

test("a tool's identity is what it answers", () => {
  const tool = { description: 'Finds', parameters: { type: 'object' }, result: 1, fault_at: 2 }
  expect(toolIdentity({ find: tool })).toEqual({ find: { result: 1, fault_at: 2 } })
})

test('the schemas refuse unknown keys and faults', () => {
  expect([true, false].map((value) => gatewaySchema.parse(value))).toEqual([{}, false])
  expect(gatewaySchema.safeParse({ upstreams: { openai: 'ftp://files' } }).success).toBe(false)
  expect([{ reslt: 1 }, { fault: 'slow' }].map((a) => toolsSchema.safeParse({ a }).success)).toEqual([false, false])
})
