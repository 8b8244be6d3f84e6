import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { decidingValues } from './deciding-values.ts'
import { compileExpression, evaluate, expressionIssues } from './expression.ts'
import { compilePattern } from './pattern.ts'
import { settledValues } from './settled-values.ts'

const scope = {
  output: '{"n": 3, "list": [1, 2.5], "none": null, "odd": {"constructor": 1}}',
  input: 'Plain prose',
  state: { constructor: 'x', lines: [{ amount: 1 }, { amount: -2 }] },
  claims: { fee: null, days: 30 },
  tool_calls: [
    { name: 'find', arguments: { id: 1 }, result: '{"total": 52}' },
    { name: 'refund', arguments: {}, error: 'down' },
  ],
}

test.each([
  'output.n * 2 == 6 && 1 + output.n == 4 && output.n % 2 == 1 && output.n / 2 == 1.5',
  '1 == 1.0 && output.n in [1, 3] && output.list == [1, 2.5] && [1.0] == [1]',
  '(output.n > 2 ? 1 : 0.5) == 1',
  '((true ? false : true) ? 1 : 2) == 2',
  '-(1 + 2) * 3 == -9 && 7 - (2 - 1) == 6 && !(true && false)',
  'sum([0.1, 0.2]) == 0.3 && sum([]) == 0 && sum(output.list) == 3.5',
  '0.1 + 0.2 == 0.3 && 19.99 - 19 == 0.99 && 20 - 19.99 == 0.01 && 1.1 * output.n == 3.3 && 1.0 / 3.0 * 3.0 == 1',
  '"a" + "b" == "ab" && [1] + [2] == [1, 2] && (1 + 6) / 2 == 3 && 2 * (3 - 1) + 1 == 5 && 1u + 1u == 2u',
  'timestamp("2026-01-01") + duration("24h") == timestamp("2026-01-02T00:00:00Z")',
  'timestamp("2026-01-03") - timestamp("2026-01-01") == duration("48h")',
  'input.substring(0, output.n + 2) == "Plain"',
  'near(1.1, 1, 0.1) && !near(1.11, 1, 0.1)',
  'output.contains("\\"n\\": 3") && output != {"n": 3} && size(output) > 4',
  'output.exists(key, key == "n") && output["n"] == 3 && "n" in output',
  'has(output.none) && !has(output.other) && !has(input.length) && !has(output.toString)',
  'has(tool_calls[1].error) && !has(tool_calls[0].error)',
  'tool_calls[0].result.total == 52',
  'has(claims.days) && !has(claims.fee) && claims.fee == null',
  'state.constructor == "x" && output.odd.constructor + 1 == 2',
  'input.matches("(?i)^PLAIN")',
  'duration("1h") != duration("61m") && type(1) != type("a") && type(input) == string && dyn(1u) != dyn(2u)',
  'timestamp("2026-01-01T00:00:00Z") != timestamp("2026-01-02T00:00:00Z") && duration("1h") == duration("60m")',
])('%s', (source) => {
  expect(evaluate(source, scope)).toBe(true)
})

test('whole numbers come back as JSON', () => {
  expect(evaluate('{"sizes": [size(tool_calls)]}', scope)).toEqual({ sizes: [2] })
})

test('a sum of cents is exact', () => {
  const cents = fc.array(fc.integer({ min: -1e7, max: 1e7 }))
  const law = fc.property(cents, (list) => {
    const total = list.reduce((sum, amount) => sum + amount, 0) / 100
    return evaluate('sum(amounts) == total', { amounts: list.map((amount) => amount / 100), total }) === true
  })
  fc.assert(law, { seed: 1 })
})

test('a missing field is told from a value of the wrong type', () => {
  for (const source of ['output.other', 'output.list[7]', 'input.x', 'input.map(x, x)', 'output.other + 1']) {
    expect(compileExpression(source).find(scope), source).toBeUndefined()
  }
  expect(() => evaluate('output.other > 1', scope)).toThrow('there is no `output.other`')
  expect(() => compileExpression('output.none + 1').find(scope)).toThrow('cannot be evaluated')
})

test.each([
  ['outptu.n == 1', 'Did you mean `output`?'],
  ['output.', 'at character 8'],
  ['total(output)', 'total(dyn)'],
  ['size(output) == "3"', 'int == string'],
  ['output.matches("(")', 'Unterminated group'],
  ['has(output)', 'has()'],
])('%s is refused', (source, words) => {
  const [issue] = expressionIssues(source, ['output'])
  expect(`${issue?.message} ${issue?.remedy}`).toContain(words)
})

test.each([' + 1', ' || true'])('a chain of %j too long for the stack is refused', (link) => {
  const [issue] = expressionIssues(`output${link.repeat(3000)}`, ['output'])
  expect(issue?.message).toContain('limit of 500 operators')
})

test("a loop's variable and a type are not names of the scope", () => {
  const { names } = compileExpression('tool_calls.all(state, type(state.name) == string && state.name != input)')
  expect([...names]).toEqual(['tool_calls', 'input'])
})

test('a pattern keeps no state', () => {
  for (const flags of ['g', 'y'])
    expect([1, 2, 3].map(() => compilePattern('a', flags).test('a'))).toEqual([true, true, true])
})

describe('what decided', () => {
  const why = (source: string) => {
    const expression = compileExpression(source)
    return decidingValues(expression, scope, expression.evaluate(scope) as boolean)
  }

  test('is the comparison that failed', () => {
    expect(why('input != "" && (output.n + 1) * 2 == sum(output.list)')).toEqual([
      { source: '(output.n + 1) * 2', value: 8 },
      { source: 'sum(output.list)', value: 3.5 },
    ])
  })

  test('is the item that broke the rule', () => {
    expect(why('state.lines.all(l, l.amount > 0)')).toEqual([{ source: 'state.lines[1]', value: { amount: -2 } }])
  })
})

test.each([
  ['tool_calls.exists(c, c.name == expected.tool)', [true]],
  ['!tool_calls.exists(c, c.name == "a")', [false]],
  ['tool_calls.all(c, c.name != "a") && input != 1', [false]],
  ['size(tool_calls.filter(c, c.name == "a")) > 1', [true]],
  ['size(tool_calls) <= 3', [false]],
  ['"a" in tool_calls.map(c, c.name)', [true]],
  ['tool_calls.exists(c, c.name == "a") && output == "done"', []],
  ['tool_calls.exists(c, !tool_calls.exists(d, d.name == c.name + "_undo"))', []],
  ['tool_calls.exists(c, c.name == "a") && !tool_calls.exists(c, c.name == "b")', []],
  ['size(tool_calls) == 2', []],
])('no later call changes %s once it is %j', (source, values) => {
  expect(settledValues(compileExpression(source).syntax)).toEqual(values)
})
