import type { Case } from '../../domain/case.ts'
import type { KnownFinding } from '../../domain/findings.ts'
import type { Host } from '../../domain/host.ts'
import { canonicalJson, type Json } from '../../domain/json.ts'
import { relativePath } from '../../domain/relative-path.ts'
import type { Result } from '../../domain/result.ts'
import type { RunRecord } from '../../domain/run.ts'
import { PLACEHOLDER_KEY } from '../../domain/stored-run.ts'
import type { Suite } from '../../domain/suite.ts'
import { isRepeat, type Order, type Tally } from '../../domain/tally.ts'
import { loadSuite } from '../../suite/load-suite.ts'
import { differenceFromNearest } from '../../world/replay/difference.ts'
import { isReusable } from '../../world/stage.ts'
import type { JobOptions } from '../job.ts'
import type { Prepared } from './prepare.ts'

const KEY_NAME = /KEY|TOKEN|SECRET|PASSWORD/i
const USUAL_KEYS = ['OPENAI_API_KEY', 'ANTHROPIC_API_KEY', 'AZURE_OPENAI_API_KEY', 'GEMINI_API_KEY']
const PROMPT_FILE = /\.(prompty?|j2|jinja2?|mustache|hbs)$|prompt.*\.(md|ya?ml|json|xml)$|(?<!requirements[^/]*)\.txt$/i

/** What differs between requests although no change did it, the most specific first. */
const VOLATILE = [
  String.raw`\d{4}-\d\d-\d\d[T ][\d:.]+(Z|[+-][\d:]+)?`,
  String.raw`[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}`,
  String.raw`\d{4}-\d\d-\d\d`,
  String.raw`\d\d?:\d\d(:\d\d)?`,
  String.raw`\b[\da-f]{10,}\b`,
]

/** A first request that its stored run had made otherwise. */
export interface Miss {
  stored: Json | undefined
  now: Json | undefined
}

/**
 * A change that alters no request needs no key. So a key that the job lacks is given a placeholder, in the cases whose
 * calls Passband sees. A run that has to send a request with it is `unavailable`.
 */
export async function withoutKeys(
  suite: Suite,
  options: JobOptions,
  host: Host,
): Promise<{ suite: Suite; host: Host }> {
  const reusable = options.reuse && options.baseline ? suite.cases.filter(isReusable) : []
  const named = reusable.flatMap(({ missing_variables: missing }) => missing.map(({ name }) => name))
  const usual = options.withoutSecrets && reusable.length > 0 ? USUAL_KEYS : []
  const lacking = [...named, ...usual].filter((name) => KEY_NAME.test(name) && !host.env[name] && !suite.env?.[name])
  if (lacking.length === 0) return { suite, host }
  const keyed = { ...host, env: { ...host.env, ...Object.fromEntries(lacking.map((name) => [name, PLACEHOLDER_KEY])) } }
  if (named.length === 0) return { suite, host: keyed }
  const loaded = await loadSuite(suite.file, { ...keyed, cwd: suite.root })
  const cases = loaded.cases.map((one, index) => (isReusable(one) ? one : suite.cases[index]!))
  return { suite: { ...loaded, cases, secrets: suite.secrets }, host: keyed }
}

function differsFromBase({ before, outcomes, error }: RunRecord): boolean {
  const differs = ([id, status]: [string, string]): boolean => status !== 'error' && (outcomes[id] ?? status) !== status
  return before !== undefined && (error ?? 'crash') === 'crash' && Object.entries(before).some(differs)
}

/** Once the code has made another outcome of the same responses, all the stored ones are played: they are free. */
export function restOfStored(tallies: readonly Tally[], playable: (testCase: Case) => number): Order[] {
  if (!tallies.some(({ runs }) => runs.some(differsFromBase))) return []
  const isFree = ({ case: testCase, runs }: Tally): boolean =>
    runs.every(({ before }) => before) && !testCase.properties.some(({ models }) => models?.length)
  return tallies.filter(isFree).map((tally) => ({ tally, upTo: playable(tally.case) }))
}

/** Undefined if no run was spared its calls. */
export function reuseOf(tallies: readonly Tally[]): Result['reuse'] {
  const whole = tallies.filter(({ runs }) => runs.length > 0 && runs.every(({ reused }) => reused?.whole))
  const asBase = whole.filter(({ runs }) => runs.every(({ before }) => before)).length
  const runs = tallies.reduce((sum, tally) => sum + tally.runs.filter(({ reused }) => reused?.whole).length, 0)
  return runs > 0 ? { runs, cases_as_base: asBase, cases_as_earlier_push: whole.length - asBase } : undefined
}

export function reuseFindings(
  { suite, options, redactor }: Prepared,
  tallies: readonly Tally[],
  misses: Miss[],
): KnownFinding[] {
  const findings: KnownFinding[] = []
  const cases = tallies.filter(({ runs }) => runs.some(differsFromBase)).map((tally) => tally.case.id)
  if (cases.length > 0) findings.push({ kind: 'code_made_it', cases })

  const pattern = VOLATILE.find((source) => misses.length > 0 && misses.every((miss) => isOnly(source, miss)))
  if (pattern !== undefined && !reuseOf(tallies)) {
    const detail = differenceFromNearest([misses[0]!.stored!], redactor.value(misses[0]!.now!)) ?? ''
    findings.push({ kind: 'volatile_requests', pattern, detail })
  }

  const { changes } = options.selection
  const ofModels = tallies.flatMap(({ case: { target, files } }) => (target.kind === 'model' ? files : []))
  const ofChecks = tallies.flatMap((tally) => tally.case.properties.flatMap(({ files }) => files))
  const named = (files: string[]): Set<string> =>
    new Set([...new Set(files)].map((file) => relativePath(suite.root, file)))
  const [prompts, checks] = [named(ofModels), named(ofChecks)]
  const changed = changes && 'paths' in changes ? changes.paths : []
  const paths = changed.filter((file) => (prompts.has(file) || PROMPT_FILE.test(file)) && !checks.has(file))
  if (paths.length > 0 && tallies.length > 0 && tallies.every(isRepeat))
    findings.push({ kind: 'prompt_unreached', paths })
  return findings
}

function isOnly(source: string, { stored, now }: Miss): boolean {
  const [before, after] = [canonicalJson(stored), canonicalJson(now)]
  const pattern = new RegExp(source, 'g')
  return before !== after && before.replace(pattern, '') === after.replace(pattern, '')
}
