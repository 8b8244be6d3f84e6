import type { Result } from '../../domain/result.ts'
import type { Digest } from '../digest.ts'
import { caveatsOf, deliberateChanges } from '../words/caveats.ts'
import { headlineOf, type Tone } from '../words/headline.ts'
import { jobFacts } from '../words/job-facts.ts'
import { nextStep } from '../words/next-step.ts'
import { overallRate } from '../words/rates.ts'
import { whyNothingRan } from '../words/selection.ts'
import { paragraphs, prose } from './markdown.ts'

const MARKS: Record<Tone, string> = { pass: '✅', warn: '✅', block: '❌', error: '⚠️' }
const RUN_URL = /^https?:\/\/([^/]+)((?:\/\w[\w.-]{0,99}){2}\/actions\/runs\/\d{1,20}(?:\/attempts\/\d{1,5})?)$/

/** The verdict, what limits it, what was compared, and what to do. */
export function opening(digest: Digest): string {
  const { tone, verdict, cause } = headlineOf(digest)
  const body = paragraphs([
    ...caveatsOf(digest).map((caveat) => `⚠️ ${prose(caveat, 900)}`),
    [...jobFacts(digest.result).map((fact) => prose(fact)), reportLink(digest.result)].filter(Boolean).join(' · '),
    ...deliberateChanges(digest).map((change) => prose(change, 900)),
    thirdLine(digest),
  ])
  return `### ${MARKS[tone]} ${verdict}: ${cause}\n${body}`
}

function thirdLine(digest: Digest): string {
  const { result } = digest
  if (result.verdict === 'pass') {
    return prose(result.cases.length === 0 ? whyNothingRan(result.selection) : overallRate(digest), 1500)
  }
  const step = nextStep(digest)
  return step && `**To do:** ${prose(step, 2000)}`
}

/** A fork can write any address. Without its host, the link stays on the GitHub server that shows the comment. */
function reportLink({ origin }: Result): string {
  const [, host, path] = RUN_URL.exec(origin.run_url ?? '') ?? []
  if (!path) return ''
  return `[Full report](${host === 'github.com' ? 'https://github.com' : ''}${path})`
}
