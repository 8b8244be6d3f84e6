import type { Digest } from '../digest.ts'
import { headlineOf } from './headline.ts'
import { nextStep } from './next-step.ts'
import { whyNothingRan } from './selection.ts'

/** The sentence under the verdict: what to do, or why nothing ran. It may be empty. */
export function adviceOf(digest: Digest): string {
  const { cases, selection } = digest.result
  return cases.length === 0 && headlineOf(digest).tone === 'pass' ? whyNothingRan(selection) : nextStep(digest)
}
