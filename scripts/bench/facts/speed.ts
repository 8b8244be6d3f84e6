import { ground } from '../../../src/facts/ground.ts'
import { printTable } from './figures.ts'

/** Prose with a value every ten words or so. No two texts are alike, so that nothing could be remembered. */
function prose(seed: number, chars: number): string {
  let text = ''
  for (let n = seed; text.length < chars; n++) {
    text += `Customers on plan ${n} may ask for a refund within ${(n % 60) + 2} days of the purchase, and the team answers
each request in the order in which it arrived. A fee of €${(n % 90) + 10}.50 applies after September ${(n % 28) + 1}, 2026,
unless the account was opened with a voucher or the outage was ours. `
  }
  return text.slice(0, chars)
}

/** By the clock, and in processor time, which other work on the machine disturbs less. */
function seconds(work: () => void): string[] {
  const [start, usedBefore] = [performance.now(), process.cpuUsage()]
  work()
  const { user, system } = process.cpuUsage(usedBefore)
  return [(performance.now() - start) / 1e3, (user + system) / 1e6].map((time) => `${time.toFixed(2)} s`)
}

export function benchSpeed(): void {
  const pairs = Array.from({ length: 1000 }, (_, n) => ({ reply: prose(n * 20, 400), context: prose(n * 20, 4096) }))
  const thousand = seconds(() => {
    for (const { reply, context } of pairs) ground(reply, [context])
  })
  const growing = [256, 512, 1024, 2048].map((kilobytes) => {
    const text = prose(0, kilobytes * 1024)
    return [`one reply of ${kilobytes} KB against as much context`, ...seconds(() => ground(text, [text]))]
  })
  printTable(
    'Speed of grounding',
    ['work', 'time', 'processor time'],
    [['1,000 replies against 4 KB of context each', ...thousand], ...growing],
  )
}
