import type { Case } from '../domain/case.ts'
import { hostFor, type Host } from '../domain/host.ts'
import type { JsonObject } from '../domain/json.ts'
import { ownValue } from '../domain/own-value.ts'
import { UsageError } from '../domain/problem.ts'
import type { Suite } from '../domain/suite.ts'
import { code, listNames } from '../domain/text.ts'
import { unknownName } from '../files/unknown-name.ts'
import { openModel } from '../models/model-client.ts'
import { select } from '../suite/select.ts'
import { caseFileText, withMetadata, withRunsFor } from './case-file.ts'
import { describeExploration, findingDetails, findingHeadline } from './explore/describe-exploration.ts'
import { Expedition, obstacleTo } from './explore/expedition.ts'
import { exploreCases } from './explore/explore-cases.ts'
import type { Finding } from './explore/findings.ts'
import type { Customers } from './explore/send-customers.ts'
import type { Investigation, InvestigationOptions } from './investigation.ts'
import { budgetRunsOf, type Lab, withLab } from './lab.ts'
import { stopNotice } from './phrases.ts'
import { requireWritable, writeOutput } from './write-output.ts'

const USUAL_BUDGET_RUNS = 1000
const USUAL_MODEL = 'customer'
const USUAL_TURNS = 4

export interface ExploreOptions extends InvestigationOptions {
  cases?: string[]
  slices?: string[]
  /** The entry of `models` that plays customers. Default: `customer`, if there is one. */
  model?: string
  goals?: string[]
  turns?: number
  allowRealTools?: boolean
}

/** Looks for violations of the suite's blocking properties, and writes them as `explored.yml`. */
export async function explore(suite: Suite, options: ExploreOptions, host: Host): Promise<Investigation> {
  const { out, allowRealTools = false } = options
  const selected = select(suite, { cases: options.cases, slices: options.slices, tier: 'scheduled' }).cases
  const obstacles = new Map(selected.map((testCase) => [testCase, obstacleTo(testCase, allowRealTools)]))
  const cases = selected.filter((testCase) => !obstacles.get(testCase))
  if (cases.length === 0) throw nothingToExplore(obstacles)
  const customers = await customersOf(suite, options, host)
  requireWritable(out)
  const budgetRuns = budgetRunsOf(suite, options.budget, USUAL_BUDGET_RUNS)

  return withLab({ suite, cases, host }, { seed: options.seed, budgetRuns }, async (lab) => {
    const expedition = new Expedition(lab, allowRealTools)
    for (const [testCase, obstacle] of obstacles) if (obstacle) expedition.skip(testCase, obstacle)
    const { findings, customersProblem } = await exploreCases(expedition, cases, customers)
    const found = findings.filter(({ written }) => written).map((finding) => caseOf(lab, finding))
    const files = found.length > 0 ? [writeOutput(out, 'explored.yml', caseFileText(found), lab)] : []
    const lines = describeExploration(expedition, findings)
    if (customersProblem)
      lines.push('', lab.redactor.text(`The customers could not all be played. ${customersProblem}`))
    const isBlind = expedition.checkedRuns === 0 || customersProblem !== undefined
    const withoutFinding = isBlind ? 3 : 0
    return { lines, files, effort: lab.effort, exitCode: found.length > 0 ? 1 : withoutFinding }
  })
}

function nothingToExplore(obstacles: Map<Case, string | undefined>): UsageError {
  const problems = [...new Set(obstacles.values())].map((remedy = '') => {
    const ids = [...obstacles].filter(([, other]) => other === remedy).map(([{ id }]) => id)
    return { message: `${listNames(ids)} cannot be explored.`, remedy }
  })
  return new UsageError(problems)
}

async function customersOf(
  suite: Suite,
  { model, goals, turns }: ExploreOptions,
  host: Host,
): Promise<Customers | undefined> {
  const spec = ownValue(suite.models, model ?? USUAL_MODEL)
  if (!spec && model !== undefined) throw new UsageError(unknownName('model', model, Object.keys(suite.models)))
  if (!spec && (goals ?? turns)) {
    throw new UsageError({
      message: '`--goal` and `--turns` are for a model that plays the customer, and there is none.',
      remedy: `Add ${code(USUAL_MODEL)} to the suite's \`models\`, or name another entry with \`--model\`.`,
    })
  }
  if (spec?.provider === 'local') {
    throw new UsageError({
      message: `${code(model ?? USUAL_MODEL)} gives embeddings only.`,
      remedy: 'Name a chat model.',
    })
  }
  return spec && { model: await openModel(spec, hostFor(suite, host)), goals, turns: turns ?? USUAL_TURNS }
}

function caseOf({ redactor, effort }: Lab, finding: Finding): { written: JsonObject; comment: string[] } {
  const { property, variation } = finding.lead
  const { failed, runs } = finding.shrunk?.after ?? finding.measured
  const intent = redactor.text(`${code(property.id)} holds when ${variation.description}.`)
  const written = withMetadata({ ...finding.written, intent }, 'explored', {
    from: variation.base.case.id,
    property: property.id,
    variation: variation.kind,
    confirmed: finding.status === 'confirmed',
    failed,
    runs,
    seed: effort.seed,
  })
  const comment = [
    findingHeadline(finding),
    ...findingDetails(finding),
    ...(effort.stopped ? [stopNotice(effort.stopped)] : []),
  ]
  return {
    written: withRunsFor(written, { failed, runs }, variation.base.case.sampling_policy.runs),
    comment: comment.map((line) => redactor.text(line)),
  }
}
