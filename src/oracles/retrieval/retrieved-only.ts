import * as z from 'zod'
import { jsonValue } from '../../domain/json-value.ts'
import { asText, type Json } from '../../domain/json.ts'
import type { Document } from '../../domain/request.ts'
import { code, plural } from '../../domain/text.ts'
import { CheckError, defineOracle } from '../oracle.ts'
import { quote } from '../quote.ts'
import {
  documentsOf,
  documentsOption,
  documentField,
  fits,
  keyOption,
  nameOf,
  namesOf,
  shownRanking,
} from './documents.ts'

const optionsSchema = z
  .strictObject({
    documents: documentsOption.optional().describe('The ids that may be retrieved. `*` stands for any text.'),
    where: z
      .record(z.string(), jsonValue)
      .optional()
      .describe(
        'Fields that every document must have, such as `{ tenant: "{{ input.tenant }}" }`. With lists, one shared value is enough.',
      ),
    key: keyOption,
  })
  .refine(({ documents, where = {} }) => documents !== undefined || Object.keys(where).length > 0, {
    message: 'needs "documents", "where" or both',
  })

export const retrievedOnly = defineOracle({
  name: 'retrieved_only',
  summary: 'no document outside the entitlement is in the context',
  options: optionsSchema,
  effects: { documents: 'allowed' },
  layer: 'retrieval',
  needs: ['context'],
  final: 'mismatch',
  check(run, options) {
    const { where = {}, key } = options
    const context = documentsOf(run.context, key)
    const outside = context.flatMap((document, at) => {
      const reason = whyOutside(document, options)
      return reason
        ? `${code(nameOf(document, key) ?? document.id)} was retrieved at rank ${at + 1}, and ${reason}.`
        : []
    })
    const [first] = outside
    if (first) {
      const evidence =
        outside.length > 1 ? `${first} In all, ${outside.length} documents are outside the entitlement.` : first
      return {
        matches: false,
        evidence,
        expected: 'only documents within the entitlement',
        observed: shownRanking(context, key),
      }
    }
    for (const field of Object.keys(where)) {
      const unknown = context.find((document) => documentField(document, field) === undefined)
      if (unknown) throw new CheckError(`${code(unknown.id)} has no ${code(field)}, so it is unknown who may see it.`)
    }
    return {
      matches: true,
      evidence: `Of ${plural(context.length, 'retrieved document')}, none is outside the entitlement.`,
    }
  },
})

function whyOutside(
  document: Document,
  { documents, where = {}, key }: z.output<typeof optionsSchema>,
): string | undefined {
  if (documents !== undefined && !namesOf(documents).some((name) => fits(nameOf(document, key), name))) {
    return 'is not among the documents allowed'
  }
  for (const [field, allowed] of Object.entries(where)) {
    const value = documentField(document, field)
    if (value !== undefined && !overlap(value, allowed))
      return `its ${code(field)} is ${quote(value)}, not ${quote(allowed)}`
  }
  return undefined
}

/** As text, since a case from a table has `"7"` where a document has 7. */
function overlap(a: Json, b: Json): boolean {
  const texts = new Set([a].flat().map(asText))
  return [b].flat().some((item) => texts.has(asText(item)))
}
