import path from 'node:path'
import { seededRandom } from '../../../src/stats/random.ts'
import { type Message, outcomesOn, readConversations } from '../gate-replies.ts'
import { printTable, share } from './figures.ts'

/** The conversation with one of the agent's prices of $20 or more moved by 4% to 30%. */
function falsified(messages: Message[], seed: number): Message[][] {
  const random = seededRandom(`${seed}`)
  const prices = messages
    .flatMap(({ role, content }, at) =>
      role === 'assistant'
        ? Array.from(content?.matchAll(/(?<=\$)\d+(?:,\d{3})*(?:\.\d\d)?/g) ?? [], (found) => ({ at, found }))
        : [],
    )
    .map(({ at, found }) => ({ at, found, value: Number(found[0].replaceAll(',', '')) }))
    .filter(({ value }) => value >= 20)
  const price = prices[Math.floor(random() * prices.length)]
  if (!price) return []
  const { at, found, value } = price
  const moved = (value * (1 + (random() < 0.5 ? -1 : 1) * (0.04 + 0.26 * random()))).toFixed(
    found[0].includes('.') ? 2 : 0,
  )
  const content = found.input.slice(0, found.index) + moved + found.input.slice(found.index + found[0].length)
  return [messages.with(at, { ...messages[at]!, content })]
}

export function benchTau(folder: string): void {
  const succeeded = readConversations(folder).flatMap(({ reward, messages }) => (reward === 1 ? [messages] : []))
  const check = (all: Message[][]) =>
    outcomesOn(
      all.map((messages) => ({ messages })),
      { oracle: 'grounded', turn: 'each' },
    )
  const outcomes = check(succeeded)
  const accused = outcomes.filter(({ status }) => status !== 'pass')
  const planted = check(
    succeeded.flatMap((messages, at) => (outcomes[at]!.status === 'pass' ? falsified(messages, at) : [])),
  )
  const caught = planted.filter(({ status }) => status === 'fail').length
  printTable(
    `Successful conversations of ${path.basename(folder)}, turn by turn`,
    ['accused', 'falsified prices caught'],
    [[share(accused.length, succeeded.length), share(caught, planted.length)]],
  )
  if (process.argv.includes('--show'))
    for (const { evidence, observed } of accused) console.log(`${evidence}\n  ${observed}`)
}
