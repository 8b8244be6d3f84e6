import { type JsonObject, jsonText } from '../../domain/json.ts'
import { relativePath } from '../../domain/relative-path.ts'
import { caseFileText, withMetadata, withRunsFor } from '../case-file.ts'
import type { Lab } from '../lab.ts'
import { stopNotice } from '../phrases.ts'
import { type OutputFile, writeOutput } from '../write-output.ts'
import { describePromotion } from './describe-promotions.ts'
import type { Promotion } from './promote-trace.ts'

const ONLY_RECORDED =
  'Its target is `recorded`, so it runs the trace itself, and fails until it gets a live target. Keep the file that the target names.'

/** Writes `promoted.yml` and, for the cases that have no live target, the traces that they run. */
export function storePromotions(lab: Lab, promotions: Promotion[], out: string): OutputFile[] {
  const recorded = promotions.filter(({ offender }) => offender.case.target.kind === 'recorded')
  const lines = recorded.map(
    ({ id, offender, redactor }) => `${jsonText({ ...redactor.value(offender.trace.run), case_id: id })}\n`,
  )
  const traces = recorded.length > 0 ? [writeOutput(out, 'promoted.jsonl', lines.join(''), lab)] : []
  for (const promotion of recorded) {
    promotion.written.target = { recorded: relativePath(lab.suite.dir, traces[0]!.file) }
    promotion.notes.push(ONLY_RECORDED)
  }

  const { stopped } = lab.effort
  const cases = promotions.map((promotion) => ({
    written: finished(promotion, lab.seed),
    comment: [...describePromotion(promotion), ...(stopped ? [stopNotice(stopped)] : [])],
  }))
  return [writeOutput(out, 'promoted.yml', caseFileText(cases), lab), ...traces]
}

function finished({ written, offender, failureClass, measured, redactor }: Promotion, seed: number): JsonObject {
  const { trace, violations, case: testCase } = offender
  const [worst] = [...(measured?.values() ?? [])].toSorted((a, b) => b.failed - a.failed)
  const sampled = worst ? withRunsFor(written, worst, testCase.sampling_policy.runs) : written
  return withMetadata(sampled, 'promoted', {
    from: redactor.text(trace.name),
    class: failureClass,
    properties: violations.map(({ property }) => property.id),
    failure_rate: worst ? { failed: worst.failed, runs: worst.runs, seed } : null,
    fingerprint: redactor.value(trace.run.fingerprint),
  })
}
