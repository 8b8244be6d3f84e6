import { UsageError } from '../../domain/problem.ts'
import { clip, code } from '../../domain/text.ts'
import type { Sides } from '../../sampling/collect.ts'
import type { Remembering } from '../../sampling/memory.ts'
import type { Side } from '../../sampling/side.ts'
import type { OtherCommit } from './other-commit.ts'
import type { Prepared } from './prepare.ts'
import type { Stores } from './stores.ts'

/** What the parts of one job work with. */
export interface Work {
  job: Prepared
  sides: Sides
  stores: Stores
  remembering: Remembering
  /** Checks the base commit out, the first time that it is asked. */
  baseCommit(commit: string): Promise<OtherCommit>
}

/** Starts another commit's application. Returns why it does not start, if it does not. */
export async function failureToOpen(side: Side): Promise<string | undefined> {
  try {
    await side.open()
    return undefined
  } catch (error) {
    if (!(error instanceof UsageError)) throw error
    return `The application does not start at that commit: ${code(clip(error.problems[0]!.message, 300))}. Set ${code('gate.recheck.setup')} to what prepares a checkout.`
  }
}
