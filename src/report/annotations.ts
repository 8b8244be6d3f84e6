import type { Violation } from '../domain/decision.ts'
import type { Result } from '../domain/result.ts'
import { clip } from '../domain/text.ts'
import { checkOf, type Digest, digestOf } from './digest.ts'
import { inert } from './inert.ts'
import { causeInWords } from './words/blame.ts'
import { otherReasons, sentenceOf } from './words/caveats.ts'
import { commandsFor } from './words/commands.ts'
import { difference, name, rate } from './words/figures.ts'
import { checkCounts, floorSentence, sliceName, sliceStatus } from './words/rates.ts'
import { evidenceOf, howOften, standing } from './words/violations.ts'

/** Plain text for a line of a file, which is named from the repository's root. */
export interface Annotation {
  level: 'error' | 'warning' | 'notice'
  title: string
  message: string
  file: string
  line?: number
}

/** A step may make ten of each level, and failing the step takes one. */
const MOST_OF_A_LEVEL = 9
const MESSAGE_CHARS = 2000

export function annotationsOf(result: Result): Annotation[] {
  const digest = digestOf(result)
  const all = inTurns([...violationLists(digest), rateAnnotations(digest), suiteAnnotations(digest)])
  return (['error', 'warning'] as const)
    .flatMap((level) => all.filter((annotation) => annotation.level === level).slice(0, MOST_OF_A_LEVEL))
    .map((annotation) => ({
      ...annotation,
      title: inert(clip(annotation.title, 200)).replaceAll('`', ''),
      message: inert(clip(annotation.message, MESSAGE_CHARS)),
    }))
}

export function causeAnnotations({ blame }: Result): Annotation[] {
  return (blame?.causes ?? []).slice(0, MOST_OF_A_LEVEL).flatMap((cause) => {
    const { effect, diff } = causeInWords(cause)
    const message = inert(clip(`${effect}\n${diff}`, MESSAGE_CHARS))
    // The gate may have used up the step's errors.
    return cause.file === undefined
      ? []
      : { level: 'notice', title: 'The cause', message, file: cause.file, line: cause.line }
  })
}

/** One from each list in turn, so that a property with many violations does not crowd out the others. */
function inTurns(lists: readonly Annotation[][]): Annotation[] {
  return Array.from({ length: MOST_OF_A_LEVEL }, (_, turn) => lists.flatMap((list) => list[turn] ?? [])).flat()
}

function violationLists(digest: Digest): Annotation[][] {
  return digest.groups.map((group) =>
    group.violations.slice(0, MOST_OF_A_LEVEL).map((violation) => violationAnnotation(digest, violation)),
  )
}

function violationAnnotation(digest: Digest, violation: Violation): Annotation {
  const check = checkOf(digest, violation.case_id, violation.property)
  const finding = check?.counts.finding
  const lines = [
    `${name(violation.property)} in ${name(violation.case_id)} ${howOften(digest, violation)}; ${standing(digest, violation)}.`,
    ...(finding ? [clip(evidenceOf(finding), 600)] : []),
    ...(check ? commandsFor(digest.result, check) : []),
  ]
  return {
    level: violation.blocks ? 'error' : 'warning',
    title: `Invariant violated: ${name(violation.property)}`,
    message: lines.join('\n'),
    ...placeOf(digest, violation.case_id),
  }
}

function rateAnnotations(digest: Digest): Annotation[] {
  const slices = digest.moved.filter((row) => row.status !== 'improved' && row.enforced)
  return [
    ...slices.map((row): Annotation => ({
      level: row.blocks ? 'error' : 'warning',
      title: `Pass rate fell: ${sliceName(row)}`,
      message: [
        `${sliceName(row)}: ${sliceStatus(row)}.`,
        row.baseline ? `${rate(row)}, against ${rate(row.baseline)} on ${digest.base}.` : '',
        row.difference ? `Difference in points: ${difference(row.difference)}.` : '',
      ].join(' '),
      ...placeOf(digest, row.worst_cases?.[0]),
    })),
    ...digest.regressedCases.map((check): Annotation => ({
      level: check.counts.blocks ? 'error' : 'warning',
      title: `Case regressed: ${name(check.row.id)}`,
      message: [`${name(check.property)} ${checkCounts(digest, check)}.`, ...commandsFor(digest.result, check)].join(
        '\n',
      ),
      ...placeOf(digest, check.row.id),
    })),
    ...digest.missedFloors.map((floor): Annotation => ({
      level: 'error',
      title: 'Floor missed',
      message: floorSentence(floor),
      ...placeOf(digest, floor.case_id),
    })),
  ]
}

function suiteAnnotations(digest: Digest): Annotation[] {
  const weakening = digest.result.suite_changes.filter((change) => change.weakens)
  return [
    ...otherReasons(digest.result).map((reason): Annotation => ({
      level: 'error',
      title: reason.verdict === 'error' ? 'Could not decide' : 'Blocked',
      // The first line of a fault names the service that failed, and an annotation is read without the comment.
      message: [sentenceOf(reason), reason.detail?.split('\n', 1)[0]].filter(Boolean).join('\n'),
      ...placeOf(digest, reason.case_id),
    })),
    ...weakening.map((change): Annotation => ({
      level: 'warning',
      title: 'The suite was weakened',
      message: change.message,
      ...placeOf(digest, change.case_id),
    })),
  ]
}

function placeOf({ cases, result }: Digest, caseId: string | undefined): Pick<Annotation, 'file' | 'line'> {
  const row = caseId === undefined ? undefined : cases.get(caseId)
  return row ? { file: row.file, line: row.line } : { file: result.suite.file }
}
