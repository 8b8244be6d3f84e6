import { code } from '../../domain/text.ts'
import { faultOf } from '../../github/client.ts'
import { labelsOf } from '../../github/pull-request.ts'
import type { Step } from '../step.ts'

/** The `accept-label`, if the pull request has it now. If GitHub cannot say, nothing is accepted. */
export async function acceptingLabel({ inputs, trigger, github, host }: Step): Promise<string | undefined> {
  const { acceptLabel } = inputs
  const pullNumber = trigger.proposal?.pullNumber
  if (acceptLabel === undefined || pullNumber === undefined) return undefined
  try {
    const labels = await labelsOf(github, pullNumber)
    return labels.find((label) => label.toLowerCase() === acceptLabel.toLowerCase())
  } catch (error) {
    host.signal.throwIfAborted()
    host.warn(`The labels could not be read, so ${code(acceptLabel)} does not count: ${faultOf(error)}`)
    return undefined
  }
}
