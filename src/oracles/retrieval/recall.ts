import * as z from 'zod'
import { code, listNames } from '../../domain/text.ts'
import { CheckError, defineOracle } from '../oracle.ts'
import { documentsOf, documentsOption, keyOption, namesOf, rankOf, shownRanking } from './documents.ts'

const twoPlaces = (share: number): string => String(Number(share.toFixed(2)))

export const recall = defineOracle({
  name: 'recall',
  summary: 'at least a share `min` of the relevant documents is among the first `k` of the context',
  options: z.strictObject({
    documents: documentsOption.describe('The ids of the relevant documents. `*` stands for any text.'),
    k: z.int().min(1).optional().describe('How many of the retrieved documents count. Default: all.'),
    min: z.number().gt(0).max(1).default(1).describe('The lowest acceptable recall.'),
    key: keyOption,
  }),
  effects: { documents: 'checked', k: 'upper_bound', min: 'lower_bound' },
  seeks: 'answer',
  layer: 'retrieval',
  needs: ['context'],
  check(run, { documents, k, min, key }) {
    const context = documentsOf(run.context, key)
    const relevant = namesOf(documents)
    if (relevant.length === 0) throw new CheckError(`${code('documents')} is empty, so recall has no value.`)
    const top = context.slice(0, k)
    const missing = relevant.filter((name) => rankOf(top, name, key) === undefined)
    const found = relevant.length - missing.length
    const share = found / relevant.length
    const measured = `Recall${k ? ` at ${k}` : ''} is ${twoPlaces(share)} (${found} of ${relevant.length})`
    return {
      matches: share >= min - 1e-9,
      evidence: missing.length > 0 ? `${measured}, without ${listNames(missing)}.` : `${measured}.`,
      expected: `a recall of at least ${min}`,
      observed: shownRanking(context, key),
    }
  },
})
