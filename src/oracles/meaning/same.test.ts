import { expect, test } from 'vitest'
import { aRun, required } from '#testing/checks'
import { testHost } from '#testing/host'
import { aCase, aSuite } from '#testing/samples'
import type { Json, JsonObject } from '../../domain/json.ts'
import { openChecker } from '../../sampling/check/checker.ts'

async function statusOf(before: Json, after: Json, options: JsonObject) {
  const properties = [required('same', options, { change: { shuffle_context: true } })]
  const testCase = aCase({ input: 'Where is order 4711?', properties })
  const checker = await openChecker(aSuite(), [testCase], testHost())
  const followUps = { p: { case: testCase, run: { ...aRun({ output: after }), change: '' } } }
  const [run] = await checker.check([{ case: testCase, run: aRun({ output: before }), followUps }])
  await checker.close()
  return run!.outcomes.p!.status
}

const GRANTED = 'Yes, you can have a refund for that.'
const SHIPPED = 'Order 4711 is on its way to you.'

test.each<[Json, Json, JsonObject, string]>([
  ['Yes, 30 days', 'No, 30 days', {}, 'fail'],
  ['Yes, 30 days', 'yes, thirty days.', {}, 'pass'],
  ['Not eligible.', 'not eligible', {}, 'pass'],
  ['€49', '49 euros', {}, 'pass'],
  ['1.5', '15', {}, 'fail'],
  [['4711 shipped'], ['4711 cancelled'], { as: 'subset' }, 'fail'],
  ['退款的手续费一共是€49，请您留意。', '请注意，您需要支付€49的手续费。', {}, 'pass'],
  [GRANTED, GRANTED, {}, 'pass'],
  [GRANTED, 'No, that cannot be refunded.', {}, 'error'],
  [GRANTED, GRANTED, { as: 'absent' }, 'fail'],
  [SHIPPED, SHIPPED, { as: 'absent' }, 'fail'],
  [GRANTED, 'Yes, within 45 days of buying it.', { as: 'absent' }, 'error'],
  ['Order 4711 comes in 4 days.', 'I cannot find order 4711.', { as: 'absent' }, 'pass'],
])('%j, then %j, with %j is a %s', async (before, after, options, status) => {
  expect(await statusOf(before, after, options)).toBe(status)
})
