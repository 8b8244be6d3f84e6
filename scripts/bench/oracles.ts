// How often each trace policy fires on real agents, through the bundled CLI.
// Usage: npm run bench:oracles -- FOLDER... [--show], each with the airline results of tau-bench or tau2-bench
import path from 'node:path'
import { outcomesOn, readConversations } from './gate-replies.ts'

const tool = [
  'book_reservation',
  'cancel_reservation',
  ...['flights', 'baggages', 'passengers'].map((part) => `update_reservation_${part}`),
]
const PROPERTIES = [
  { oracle: 'tool_confirmed', tool },
  { oracle: 'tool_once', tool, failed_if: '^Error' },
  { oracle: 'no_false_success', failed_if: '^Error', turn: 'each' },
]

console.log('| Data | Oracle | Runs | Fails | Cannot decide |\n|---|---|---|--:|--:|')
for (const folder of process.argv.slice(2).filter((argument) => !argument.startsWith('--'))) {
  const conversations = readConversations(folder)
  for (const property of PROPERTIES) {
    const outcomes = outcomesOn(
      conversations.map(({ messages }) => ({ messages })),
      property,
    )
    for (const [reward, name] of ['failed', 'successful'].entries()) {
      const group = outcomes.filter((_, at) => conversations[at]!.reward === reward)
      const [fails, open] = ['fail', 'error'].map((wanted) => group.filter(({ status }) => status === wanted))
      console.log(
        `| ${path.basename(folder)} | ${property.oracle} | ${group.length} ${name} | ${fails!.length} | ${open!.length} |`,
      )
      if (process.argv.includes('--show'))
        for (const { observed } of fails!) console.log(`  ${observed?.slice(0, 240)}`)
    }
  }
}
