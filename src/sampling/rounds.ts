import type { Order } from '../domain/tally.ts'

/**
 * Makes round after round until the schedule wants no more. `make` appends to the tallies. It returns false when the
 * budget ended before the round did, and then so does this.
 */
export async function sampleRounds(
  schedule: { nextRound(): Order[] },
  make: (orders: Order[]) => Promise<boolean>,
): Promise<boolean> {
  for (let orders = schedule.nextRound(); orders.length > 0; orders = schedule.nextRound()) {
    if (!(await make(orders))) return false
  }
  return true
}
