import { isObject, type Json, jsonText } from '../../domain/json.ts'
import { type Citation } from './find-citations.ts'

const NAME_KEYS = ['doc_id', 'document_id', 'source_id', 'source', 'document', 'id', 'url']

const CLAIM_KEYS = ['claim', 'statement', 'sentence', 'text']

const QUOTE_KEYS = ['quote', 'cited_text', 'excerpt', 'snippet']

/** The citations of a structured output: names, or objects with a name and perhaps a claim or a quote. */
export function structuredCitations(value: Json): Citation[] {
  return [value ?? []].flat().map((item) => {
    if (!isObject(item)) return { names: [typeof item === 'string' ? item : jsonText(item)], claim: '' }
    const textAt = (keys: string[]): string | undefined =>
      keys
        .map((key) => item[key])
        .find((field) => typeof field === 'string' || typeof field === 'number')
        ?.toString()
    return {
      names: [textAt(NAME_KEYS) ?? jsonText(item)],
      claim: textAt(CLAIM_KEYS) ?? '',
      quote: textAt(QUOTE_KEYS),
    }
  })
}
