import path from 'node:path'
import { setOutput } from '@actions/core'
import { regressedSlices } from '../../report/words/headline.ts'
import { type Ending, verdictOf } from './ending.ts'

export const RESULT_FILE = 'result.json'

export function setOutputs(ending: Ending, where: { out: string; commentUrl?: string; baselinePath?: string }): void {
  const result = 'result' in ending ? ending.result : undefined
  const regressed = [true, false].flatMap((blocks) => regressedSlices(result?.slices ?? [], blocks))
  setOutput('verdict', verdictOf(ending))
  setOutput('violations', result?.violations.filter(({ blocks }) => blocks).length ?? 0)
  setOutput('regressions', new Set(regressed).size)
  setOutput('result-path', result ? path.join(where.out, RESULT_FILE) : '')
  setOutput('reports-path', result ? where.out : '')
  setOutput('baseline-path', where.baselinePath ?? '')
  setOutput('comment-url', where.commentUrl ?? '')
}
