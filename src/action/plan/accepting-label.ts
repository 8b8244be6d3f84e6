import type { Regression } from '../../domain/decision.ts'
import { code } from '../../domain/text.ts'
import { faultOf } from '../../github/client.ts'
import type { Stamp } from '../../github/comment/stamp.ts'
import { labelEvent, labelsOf } from '../../github/pull-request.ts'
import type { Step } from '../step.ts'

export interface Accepting {
  label: string
  event: number | undefined
  /** What the comment showed when the label was added. Undefined if there was none: then it is the first one's. */
  regressions: Regression[] | undefined
}

/** The `accept-label`, if the pull request has it now. If GitHub cannot say, nothing is accepted. */
export async function acceptingLabel(
  { inputs: { acceptLabel }, github, host }: Step,
  pullNumber: number | undefined,
  stamp: Stamp | undefined,
): Promise<Accepting | undefined> {
  if (acceptLabel === undefined || pullNumber === undefined) return undefined
  try {
    const label = (await labelsOf(github, pullNumber)).find((one) => one.toLowerCase() === acceptLabel.toLowerCase())
    if (label === undefined) return undefined
    const event = await labelEvent(github, pullNumber, label)
    const { accepted, shown } = stamp ?? {}
    return { label, event, regressions: accepted && accepted.event === event ? accepted.regressions : shown }
  } catch (error) {
    host.signal.throwIfAborted()
    host.warn(`The labels could not be read, so ${code(acceptLabel)} does not count: ${faultOf(error)}`)
    return undefined
  }
}
