import { code } from '../../../domain/text.ts'
import { Unconvertible } from './unconvertible.ts'

/** What promptfoo hands to a check besides `vars` and `config`. A check that reads it would get nothing. */
const OTHER_CONTEXT = /\bcontext(?:\??\.|\[['"]|\.get\(['"])(prompt|test|logProbs|provider\w*|trace|metadata)\b/

export function refuseOtherContext(source: string): void {
  const name = OTHER_CONTEXT.exec(source)?.[1]
  if (name) throw new Unconvertible(`It reads ${code(`context.${name}`)}.`, 'Write it as a `custom` oracle.')
}
