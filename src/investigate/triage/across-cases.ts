import type { Case } from '../../domain/case.ts'
import { asText, isObject } from '../../domain/json.ts'
import { code, formatCount, plural } from '../../domain/text.ts'
import { pValue } from '../../report/words/figures.ts'
import { mean, quantile } from '../../stats/describe.ts'
import type { Lab } from '../lab.ts'
import { languageName } from '../language-name.ts'
import { ofRuns, quoted } from '../phrases.ts'
import { textsIn } from '../texts.ts'
import { associations, type Features } from './association.ts'
import type { Experiment, Symptom } from './diagnosis.ts'
import { documentName } from './document-name.ts'
import type { History } from './read-history.ts'

const NAME = "the result's other cases"
const LEVEL = 0.02
const FEWEST_CASES = 6

/**
 * Do the other cases that fail this property share a feature with this one? The unit is the case, since the runs of one
 * case are no independent evidence about its input. This case itself is left out: it was picked for failing.
 */
export function acrossCases({ suite, redactor }: Lab, symptom: Symptom, history: History): Experiment | undefined {
  const { property, case: testCase } = symptom
  if (symptom.kind !== 'failure' || !property) return undefined
  if ('lacking' in history) return { name: NAME, made: false, result: history.lacking }
  if (property.scope === 'case') return { name: NAME, made: false, result: 'The property has no outcome for each run.' }

  const checked = suite.cases
    .map((other) => ({
      other,
      runs: history.runs.get(other.id)?.filter(({ failed }) => failed.has(property.id)) ?? [],
    }))
    .filter(({ other, runs }) => other.id !== testCase.id && runs.length > 0)
  if (checked.length < FEWEST_CASES) {
    const result = `The result checks ${code(property.id)} in ${plural(checked.length, 'other case')}, and a test needs ${FEWEST_CASES}.`
    return { name: NAME, made: false, result }
  }

  // A case that was topped up had more chances to fail, so all are judged on the same number of runs.
  const lengths = checked.map(({ runs }) => runs.length)
  const depth = Math.floor(quantile(lengths, 0.25))
  const others = checked
    .filter(({ runs }) => runs.length >= depth)
    .map(({ other, runs }) => ({
      case: other,
      retrieved: runs.slice(0, depth).flatMap(({ retrieved }) => retrieved),
      failures: runs.slice(0, depth).filter(({ failed }) => failed.get(property.id)).length,
    }))
  const { failing, words } = divide(
    others.map(({ failures }) => failures),
    depth,
  )
  if (!failing.includes(true)) {
    return { name: NAME, made: true, result: `None of the ${others.length} other cases stands out by failing it.` }
  }

  const retrieved = symptom.failing.flatMap(({ context = [] }) => context.map(documentName))
  const features = caseFeatures({ case: testCase, retrieved }, others, (text) => quoted(redactor.text(text), 80))
  const tests = associations(features, failing, LEVEL)
  const [best] = tests
  if (!best) return { name: NAME, made: true, result: 'No feature of this case divides the others.' }

  const feature = best.names.slice(0, 2).join(' and ')
  const counts = `${ofRuns(best.having, 'other case')} ${words} where ${feature}, and ${ofRuns(best.lacking, 'case')} elsewhere`
  const test = `${pValue(best.p)}, corrected; ${plural(tests.length, 'feature')} tried`
  if (best.p > LEVEL)
    return {
      name: NAME,
      made: true,
      p_value: best.p,
      result: `Chance explains the strongest link: ${counts} (${test}).`,
    }
  const found = {
    cause: 'input',
    summary: `Across the suite, the failures come where ${feature}.`,
    next_step:
      'This is a defect with a narrow trigger. Look for what these cases have in common in the prompt, the documents or the code, and mend it for all of them.',
  } as const
  return { name: NAME, made: true, p_value: best.p, result: `${counts} (${test}).`, found }
}

/**
 * Parts the cases at the count of failures that sets them furthest apart (Otsu's rule, on square roots, which evens out
 * the noise of counts). The cut looks at no feature, so the test stays exact.
 */
function divide(failures: number[], depth: number): { failing: boolean[]; words: string } {
  function spreadAt(cut: number): number {
    const below = failures.filter((count) => count <= cut).map(Math.sqrt)
    const above = failures.filter((count) => count > cut).map(Math.sqrt)
    return above.length === 0 ? 0 : below.length * above.length * (mean(above) - mean(below)) ** 2
  }
  const cut = [...new Set(failures)].reduce((best, other) => (spreadAt(other) > spreadAt(best) ? other : best))
  const words = cut === 0 ? 'failed' : `failed in more than ${cut} of their ${plural(depth, 'run')}`
  return { failing: failures.map((count) => count > cut), words }
}

/** A case, with the ids of the documents that its runs retrieved. */
interface Subject {
  case: Case
  retrieved: string[]
}

/** A field with a longer value is prose, and no category. */
const CATEGORY_CHARS = 40

/** For each feature of `subject`, which of the others share it. */
function caseFeatures(subject: Subject, others: Subject[], quote: (text: string) => string): Features {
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
