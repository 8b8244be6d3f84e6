import type { Checker } from '../checking/checker.ts'
import type { CheckItem } from '../checking/run-checks.ts'
import type { CheckedRun } from '../domain/run.ts'

/** One time limit guards a batch, and costs more than the checks of a run: fast runs are checked together. */
const BATCH_RUNS = 128
const BATCH_WAIT_MS = 20

/** When checks are slower than runs, the runs wait, so that replies do not pile up in memory. */
const MOST_UNCHECKED = 2 * BATCH_RUNS

export interface CheckQueue<Item> {
  add(item: Item): Promise<void> | undefined
  /** Rejects if a batch fails, and otherwise never settles. */
  failed: Promise<never>
  /** Waits for the work that adds runs, and then for their checks. */
  drainAfter<Value>(work: Promise<Value>): Promise<Value>
}

export function createCheckQueue<Item extends CheckItem>(
  checker: Checker,
  onChecked: (item: Item, run: CheckedRun) => void,
): CheckQueue<Item> {
  const checking = new Set<Promise<void>>()
  let batch: Item[] = []
  let unchecked = 0
  let timer: NodeJS.Timeout | undefined
  let failure: { error: unknown } | undefined
  let fail: (error: unknown) => void
  const failed = new Promise<never>((_, reject) => (fail = reject))

  function flush(): void {
    clearTimeout(timer)
    timer = undefined
    if (batch.length === 0) return
    const done: Promise<void> = checkBatch(batch).finally(() => checking.delete(done))
    checking.add(done)
    batch = []
  }

  async function checkBatch(items: Item[]): Promise<void> {
    try {
      const runs = await checker.check(items)
      for (const [index, run] of runs.entries()) if (!failure) onChecked(items[index]!, run)
    } catch (error) {
      failure ??= { error }
      fail(error)
    }
    unchecked -= items.length
  }

  async function room(): Promise<void> {
    while (unchecked >= MOST_UNCHECKED && checking.size > 0) await Promise.race(checking)
  }

  return {
    failed,
    add(item) {
      if (failure) throw failure.error
      batch.push(item)
      unchecked++
      if (batch.length >= BATCH_RUNS) flush()
      else timer ??= setTimeout(flush, BATCH_WAIT_MS)
      return unchecked >= MOST_UNCHECKED ? room() : undefined
    },
    async drainAfter(work) {
      try {
        const value = await Promise.race([work, failed])
        flush()
        await Promise.all(checking)
        if (failure) throw failure.error
        return value
      } catch (error) {
        failure ??= { error }
        clearTimeout(timer)
        throw error
      }
    },
  }
}
