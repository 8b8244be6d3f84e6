import type { Case } from '../../domain/case.ts'
import { asText, isObject } from '../../domain/json.ts'
import { formatCount } from '../../domain/text.ts'
import { quantile } from '../../stats/describe.ts'
import { languageName } from '../language-name.ts'
import { textsIn } from '../texts.ts'
import type { Features } from './association.ts'
import { documentName } from './document-name.ts'

/** A case, with the ids of the documents that its runs retrieved. */
export interface Subject {
  case: Case
  retrieved: string[]
}

/** A field with a longer value is prose, and no category. */
const CATEGORY_CHARS = 40

/** For each feature of `subject`, which of the others share it. */
export function caseFeatures(subject: Subject, others: Subject[], quote: (text: string) => string): Features {
  const lengths = others.map((other) => requestOf(other.case).length)
  const cuts = [0.25, 0.5, 0.75].map((share) => Math.round(quantile(lengths, share)))
  const theirs = others.map((other) => new Set(featuresOf(other, cuts, quote)))
  const shared = featuresOf(subject, cuts, quote).map((name) => [name, theirs.map((names) => names.has(name))] as const)
  return new Map([...languageFeature(subject, others), ...shared])
}

/** An input too short to tell its language stands on neither side. */
function languageFeature(subject: Subject, others: Subject[]): Features {
  const [language, ...theirs] = [subject, ...others].map((one) => languageName(requestOf(one.case)))
  const has = theirs.map((other) => (other === undefined ? undefined : other === language))
  return new Map(language ? [[`the input is in ${language}`, has]] : [])
}

function requestOf({ input, turns = [] }: Case): string {
  return [...textsIn(input).map(({ text }) => text), ...turns].join('\n')
}

function featuresOf({ case: testCase, retrieved }: Subject, cuts: number[], quote: (text: string) => string): string[] {
  const { input, turns = [], context = [], slices, tools } = testCase
  const request = requestOf(testCase)

  const fields = Object.entries(isObject(input) ? input : {}).filter(
    ([, value]) => asText(value).length <= CATEGORY_CHARS,
  )
  const named = context.map(documentName)
  const faulty = Object.entries(tools).filter(([, tool]) => tool.fault)
  return [
    ...[...named, ...retrieved].map((id) => `the document ${quote(id)} is there`),
    ...cuts.map((cut) => `the input has ${request.length > cut ? 'over' : 'at most'} ${formatCount(cut)} characters`),
    ...(turns.length > 1 ? ['the case has several turns'] : []),
    ...fields.map(([key, value]) => `${quote(`input.${key}`)} is ${quote(asText(value))}`),
    ...faulty.map(([name]) => `the tool ${quote(name)} has a fault`),
    ...slices.map((slice) => `the case is in the slice ${quote(slice)}`),
  ]
}
