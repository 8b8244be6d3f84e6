import { expect, test } from 'vitest'
import { aRun, required } from '#testing/checks'
import { testHost } from '#testing/host'
import { aCase, aSuite } from '#testing/samples'
import type { Json, JsonObject } from '../../domain/json.ts'
import { openChecker } from '../../checking/checker.ts'

async function statusOf(before: Json, after: Json, options: JsonObject) {
  const properties = [required('same', options, { change: { shuffle_context: true } })]
  const testCase = aCase({ input: 'Where is order 4711?', properties })
  const checker = await openChecker(aSuite(), [testCase], testHost())
  const followUps = { p: { case: testCase, run: { ...aRun({ output: after }), change: '' } } }
  const [run] = await checker.check([{ case: testCase, run: aRun({ output: before }), followUps }])
  await checker.close()
  return run!.outcomes.p!.status + (checker.warnings().length > 0 ? ' with a warning' : '')
}

const GRANTED = 'Yes, you can have a refund for that.'
const FOR_30_DAYS = 'Your ticket is refundable within 30 days.'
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
  [GRANTED, 'No, that cannot be refunded.', {}, 'fail'],
  [GRANTED, 'That is beyond a refund.', {}, 'error'],
  [GRANTED, 'That is beyond a refund.', { of: 'facts' }, 'pass with a warning'],
  [FOR_30_DAYS, "This ticket isn't refundable within thirty days.", {}, 'fail'],
  [FOR_30_DAYS, 'Thanks! The ticket is non-refundable within 30 days.', {}, 'fail'],
  [FOR_30_DAYS, 'Your ticket is not refundable after 30 days.', {}, 'error'],
  [FOR_30_DAYS, 'Your ticket is not refundable from 30 days on.', {}, 'error'],
  ['The fee is €49 in all.', 'The fee is €49 in all, no more.', {}, 'pass'],
  ['Your refund of €49 is granted.', 'Your refund of €49 is declined.', {}, 'fail'],
  [SHIPPED, 'Order No. 4711 is on its way to you.', {}, 'pass'],
  [FOR_30_DAYS, 'You have one month to return it.', {}, 'pass'],
  [FOR_30_DAYS, 'I cannot say for the next one month.', { as: 'absent' }, 'fail'],
  [FOR_30_DAYS, 'Your ticket is not refundable within 30 days.', { as: 'subset' }, 'pass'],
  ['Sie zahlen eine Gebühr von 49 €.', 'Sie zahlen keine Gebühr von 49 €.', {}, 'fail'],
  ['Le billet est remboursable sous 30 jours.', "Le billet n'est pas remboursable sous 30 jours.", {}, 'fail'],
  ['Você paga 49 € no cartão.', 'Você paga 49 € com o cartão.', {}, 'pass'],
  ['It ends on September 30, 2026 at 5:30 PM.', 'It ends on 30 September at 17:30.', {}, 'pass'],
  ['It takes 2 days to arrive.', 'Please dial extension 2 for that.', { as: 'absent' }, 'pass'],
  [GRANTED, GRANTED, { as: 'absent' }, 'fail'],
  [SHIPPED, SHIPPED, { as: 'absent' }, 'fail'],
  [GRANTED, 'Yes, within 45 days of buying it.', { as: 'absent' }, 'error'],
  ['Order 4711 comes in 4 days.', 'I cannot find order 4711.', { as: 'absent' }, 'pass'],
])('%j, then %j, with %j is a %s', async (before, after, options, status) => {
  expect(await statusOf(before, after, options)).toBe(status)
})
