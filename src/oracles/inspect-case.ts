import type { Json, JsonObject } from '../domain/json.ts'
import { LIMITS } from '../domain/limits.ts'
import type { Issue } from '../domain/problem.ts'
import type { Environment } from '../domain/request.ts'
import { code } from '../domain/text.ts'
import { endsInTime } from '../domain/ends-in-time.ts'
import { ExpressionError } from '../expressions/expression-error.ts'
import { compileExpression } from '../expressions/expression.ts'
import type { Read } from '../expressions/reads.ts'
import { mayRunLong, pathText } from '../expressions/syntax.ts'
import { fillTemplates, type Template, templatesIn } from '../expressions/template.ts'
import { valueAt } from '../expressions/value-at.ts'
import { fileDigest } from '../files/file-digest.ts'
import { issuesOf } from '../files/zod-issues.ts'
import { namedFiles } from './named-files.ts'
import { inEitherRun, readsRun, RUN_NAMES } from './names.ts'
import type { Oracle, SuiteView } from './oracle.ts'
import { expressionOptions } from './property-options.ts'
import { readIssues } from './read-issues.ts'

export interface CaseData {
  input?: Json
  expected?: Json
  environment?: Environment
}

export interface CaseInspection {
  issues: Issue[]
  /** What the property takes from `expected`, and the contents of files that its templates name. */
  reads: Json
  /** The absolute paths of those files. */
  files?: string[]
}

export interface InspectedProperty {
  oracle: Oracle
  written: JsonObject
  /** Everything that it reads, through claims too. */
  reads: Read[]
  /** The files that are the same for every case. */
  files: string[]
  suite: SuiteView
}

const SUPPLY = 'Add it to the case, guard it with has(), or keep the property from this case with `slices`.'

/** The check of a property against one case's data. Work that does not depend on the case is done once. */
export function caseInspector(property: InspectedProperty): (data: CaseData) => CaseInspection {
  const { oracle, written, reads } = property
  const templates = templatesIn(written)
  const sources = templates.map(({ source }) => compileExpression(source))
  const ofCase = templates.filter((_, index) => !sources[index]!.reads.some(readsRun))
  const expected = reads.map(inEitherRun).filter(([name]) => name === 'expected')
  const needed = expressionOptions(oracle, written)
    .filter(({ source }) => templatesIn(source).length === 0)
    .flatMap(({ key, source }) => compileExpression(source).reads.map((read) => ({ key, ...read })))
    .filter(({ path, certain }) => certain && path[0] === 'expected')
  const fillIssuesOf = new Map(ofCase.map((template) => [template, timedFillIssues(template)]))

  return (data) => {
    const scope = {
      input: data.input,
      expected: data.expected === undefined ? {} : data.expected,
      environment: data.environment ?? {},
    }
    const parts = Object.fromEntries(expected.map((path) => [pathText(path), valueAt(data, path) ?? null]))
    const issues = needed
      .filter(({ path }) => valueAt(data, path) === undefined)
      .map(({ key, path }): Issue => ({
        path: [key],
        message: `The case has no ${code(pathText(path))}.`,
        remedy: SUPPLY,
      }))
    // The input of a case with turns is known only as the conversation goes.
    const fillable = ofCase.filter(
      ({ source }) => data.input !== undefined || !compileExpression(source).names.has('input'),
    )
    issues.push(...fillable.flatMap((template) => fillIssuesOf.get(template)!(scope)))
    if (issues.length > 0 || templates.length === 0 || fillable.length < templates.length)
      return { issues, reads: parts }
    const filled = inspectFilled(property, fillTemplates(written, scope) as JsonObject)
    return { ...filled, reads: filled.files.length > 0 ? [parts, filled.files.map(fileDigest)] : parts }
  }
}

/** The limit costs more than most templates, so only those that could need it get it. One that ran out is not tried again. */
function timedFillIssues(template: Template): (scope: object) => Issue[] {
  if (!mayRunLong(compileExpression(template.source).syntax)) return (scope) => fillIssues(template, scope)
  const tooSlow: Issue = {
    path: template.path,
    message: `The template ${code(template.source)} takes over ${LIMITS.checkMs / 1000} s to fill in.`,
    remedy: 'Simplify its pattern or its loops, or put the value under `expected`.',
  }
  let isTooSlow = false
  return (scope) => {
    let issues: Issue[] = []
    isTooSlow ||= !endsInTime(() => void (issues = fillIssues(template, scope)), LIMITS.checkMs)
    return isTooSlow ? [tooSlow] : issues
  }
}

function fillIssues({ source, path }: Template, scope: object): Issue[] {
  try {
    compileExpression(source).evaluate(scope)
    return []
  } catch (error) {
    if (!(error instanceof ExpressionError)) throw error
    return [{ path, message: `The template ${error.message}`, remedy: error.missing ? SUPPLY : error.remedy }]
  }
}

function inspectFilled(
  { oracle, suite, files }: InspectedProperty,
  filled: JsonObject,
): { issues: Issue[]; files: string[] } {
  const parsed = issuesOf(oracle.options, filled)
  if ('issues' in parsed) {
    const issues = parsed.issues.map((issue) => ({
      ...issue,
      message: `With its template filled in: ${issue.message}`,
      remedy: "Correct the case's value, or convert it in the template, as in {{ double(expected.fee) }}.",
    }))
    return { issues, files: [] }
  }
  const options = parsed.value as JsonObject
  const named = namedFiles(oracle, options, suite.dir)
  const faults = expressionOptions(oracle, options).flatMap(({ key, source }) =>
    readIssues(source, [...RUN_NAMES, 'original'], suite.claims, [key]),
  )
  return { issues: [...faults, ...named.issues], files: named.files.filter((file) => !files.includes(file)) }
}
