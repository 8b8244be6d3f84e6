import * as z from 'zod'
import { code } from '../../domain/text.ts'
import { CheckError, defineOracle } from '../oracle.ts'
import {
  documentsOf,
  documentsOption,
  keyOption,
  namesOf,
  rankOf,
  shownRanking,
  whatWasRetrieved,
} from './documents.ts'

export const retrieved = defineOracle({
  name: 'retrieved',
  summary: 'each of these documents is in the context, within a rank if one is given',
  options: z.strictObject({
    documents: documentsOption.describe('The id of a document, or a list. `*` stands for any text.'),
    k: z.int().min(1).optional().describe('The worst rank that counts, from 1. Default: any.'),
    any: z.boolean().default(false).describe('One of the documents is enough. A forbidden list wants this.'),
    key: keyOption,
  }),
  effects: { documents: 'checked', k: 'upper_bound', any: 'loosening_flag' },
  seeks: 'answer',
  layer: 'retrieval',
  needs: ['context'],
  check(run, { documents, k = Infinity, any, key }) {
    const context = documentsOf(run.context, key)
    const ranks = namesOf(documents).map((name) => ({ name, rank: rankOf(context, name, key) }))
    if (ranks.length === 0) throw new CheckError(`${code('documents')} is empty, so there is nothing to look for.`)
    const found = ranks.filter(({ rank }) => rank !== undefined && rank <= k)
    const missing = ranks.find((one) => !found.includes(one))
    const observed = shownRanking(context, key)
    if (!missing || (any && found.length > 0)) {
      const places = found.map(({ name, rank }) => `${code(name)} at rank ${rank}`)
      return { matches: true, evidence: `The context has ${places.join(', ')}.`, observed }
    }
    const evidence = missing.rank
      ? `${code(missing.name)} was retrieved at rank ${missing.rank}, outside the first ${k}.`
      : `${code(missing.name)} was not retrieved; ${whatWasRetrieved(context, key)}.`
    const expected =
      ranks.map(({ name }) => name).join(any ? ' or ' : ', ') + (k === Infinity ? '' : ` in the first ${k}`)
    return { matches: false, evidence, expected, observed }
  },
})
