// How often each trace policy, and what `suggest` learns, fires on real agents, through the bundled CLI.
// Usage: npm run bench:oracles -- FOLDER... [--show], each with the airline results of tau-bench or tau2-bench
import path from 'node:path'
import { load } from 'js-yaml'
import { checked, outcomesOn, outputOf, readConversations } from './gate-replies.ts'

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

/** `suggest` learns from every second successful conversation, and its invariants are held against the others. */
function suggested(folder: string): string {
  const replies = readConversations(folder).flatMap(({ reward, messages }) => (reward === 1 ? { messages } : []))
  const [learnt = [], others = []] = [0, 1].map((half) => replies.filter((_, at) => at % 2 === half))
  const seed = { required_properties: [{ id: 'replies', severity: 'distributional', oracle: 'length', min: 0 }] }
  const lists = load(outputOf(learnt, seed, ['baseline', 'suggest'], 'suggested.yml')) as Record<string, object[]>
  const broken = checked(others, lists).filter(({ outcomes }) =>
    Object.values(outcomes).some(({ status }) => status !== 'pass'),
  )
  const name = `${Object.values(lists).flat().length} suggested invariants`
  return `| ${path.basename(folder)} | ${name} | ${others.length} unseen, successful | ${broken.length} | |`
}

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
  console.log(suggested(folder))
}
