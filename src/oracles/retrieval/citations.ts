import * as z from 'zod'
import { isObject, type Json, jsonText } from '../../domain/json.ts'
import { nearest } from '../../domain/nearest.ts'
import type { Document } from '../../domain/request.ts'
import { code, listNames, plural } from '../../domain/text.ts'
import { claimsIn } from '../../facts/facts-in.ts'
import { FactIndex } from '../../facts/support/fact-index.ts'
import { fold } from '../../facts/text/tokenize.ts'
import { textsIn } from '../../facts/texts-in.ts'
import { rememberedFacts } from '../facts/remembered-facts.ts'
import { shownFact } from '../facts/shown-fact.ts'
import { contentOf, evidenceFor, sourceSchema, sourceValues } from '../facts/sources.ts'
import { pathOption, patternsCompile } from '../option-schemas.ts'
import { defineOracle, type Explanation } from '../oracle.ts'
import { quote, shown } from '../quote.ts'
import { absent } from '../values/absent.ts'
import { documentsOf, keyOption, nameOf, whatWasRetrieved } from './documents.ts'
import { type Citation, findCitations } from './find-citations.ts'

export const citations = defineOracle({
  name: 'citations',
  summary: 'every citation names a retrieved document, and the quantities of its sentence are in that document',
  options: z
    .strictObject({
      path: pathOption,
      list: z
        .string()
        .min(1)
        .optional()
        .describe(
          'An expression for a list of citations, such as `output.citations`, to read instead of markers in the text.',
        ),
      pattern: z.string().min(1).optional().describe('Your own marker, as a pattern whose first group is the name.'),
      min: z.int().min(0).default(0).describe('The fewest citations that the output must have.'),
      quantities: z.boolean().default(true).describe("Whether a cited sentence's quantities must be in the document."),
      sources: z
        .array(sourceSchema)
        .default([])
        .describe('Where else those quantities may come from, such as `input` and `tools`.'),
      key: keyOption,
    })
    .superRefine(patternsCompile('pattern'))
    .refine(({ list, pattern }) => list === undefined || pattern === undefined, {
      path: ['pattern'],
      message: 'finds markers in text, so it cannot go with "list"',
    }),
  effects: { min: 'lower_bound', quantities: 'tightening_flag', sources: 'allowed_or_all' },
  needsSources: true,
  layer: 'grounding',
  expressions: ['list'],
  isLinear: ({ pattern }) => pattern === undefined,
  needs: ({ sources }) => ['context', ...evidenceFor(sources)],
  check(run, { path, list, pattern, min, quantities, sources, key }, context) {
    const documents = documentsOf(run.context, key)
    const value = context.valueAt(list ?? path, run)
    if (value === undefined) return absent(list ?? path, run, () => 'citations')
    const byName = documentsByName(documents, key)
    const known = {
      has: (name: string) => byName.has(normal(name)),
      hasLinks: [...byName.keys()].some((name) => /^https?:/.test(name)),
    }
    const found = list
      ? structuredCitations(value)
      : textsIn(value).flatMap((text) => findCitations(text, known, pattern))

    const others = sourceValues(run, sources, context).values
    const indexes = new Map<string, FactIndex>()
    function indexOf(names: string[], cited: Document[]): FactIndex {
      const id = JSON.stringify(names)
      const read = rememberedFacts(context)
      if (!indexes.has(id)) indexes.set(id, new FactIndex([...cited.map(contentOf), ...others].flatMap(read)))
      return indexes.get(id)!
    }

    for (const citation of found) {
      const cited = citation.names.flatMap((name) => byName.get(normal(name)) ?? [])
      const unknown = citation.names.find((name) => !known.has(name))
      const fault =
        (unknown === undefined ? undefined : notRetrieved(unknown, citation, documents, key)) ??
        misquoted(citation, cited) ??
        (quantities ? unsupported(citation, () => indexOf(citation.names, cited)) : undefined)
      if (fault) return { matches: false, ...fault }
    }
    const count = found.reduce((sum, { names }) => sum + names.length, 0)
    if (count >= min)
      return { matches: true, evidence: `The output has ${plural(count, 'citation')}, and no faulty one.` }
    const expected = `at least ${plural(min, 'citation')}`
    return {
      matches: false,
      evidence: `The output has ${plural(count, 'citation')}, and needs ${expected}.`,
      expected,
      observed: shown(value),
    }
  },
})

const normal = (name: string): string => fold(name).trim().replace(/\/$/, '')

/** A document answers to its key, id, title, source and address; and to its rank, unless the ids are numbers. */
function documentsByName(documents: Document[], key: string): Map<string, Document[]> {
  const byName = new Map<string, Document[]>()
  const hasNumbers = documents.some((document) => /^\d+$/.test(nameOf(document, key) ?? ''))
  for (const [at, document] of documents.entries()) {
    const names = [key, 'id', 'title', 'source', 'url'].flatMap((field) => nameOf(document, field) ?? [])
    for (const name of new Set([...names, ...(hasNumbers ? [] : [String(at + 1)])].map(normal))) {
      byName.set(name, [...(byName.get(name) ?? []), document])
    }
  }
  return byName
}

function notRetrieved(name: string, { claim }: Citation, documents: Document[], key: string): Explanation {
  const guess = /^\d+$/.test(name)
    ? undefined
    : nearest(
        name,
        documents.flatMap((document) => nameOf(document, key) ?? []),
      )
  const hint = guess ? `the nearest is ${code(guess)}` : whatWasRetrieved(documents, key)
  return {
    evidence: `The output cites ${code(name)}, which was not retrieved; ${hint}.`,
    expected: 'a retrieved document',
    observed: claim.trim() ? `${shown(claim.trim())} citing ${name}` : name,
  }
}

const wordsOf = (text: string): string =>
  fold(text)
    .replaceAll(/[^\p{L}\d]+/gu, ' ')
    .trim()

function misquoted({ names, quote: words }: Citation, cited: Document[]): Explanation | undefined {
  const pieces = words?.split(/…|\.{3}/).map(wordsOf) ?? []
  const holdsAll = (text: string): boolean => pieces.every((piece) => ` ${text} `.includes(piece && ` ${piece} `))
  if (words === undefined || cited.some(({ text }) => holdsAll(wordsOf(text)))) return undefined
  return {
    evidence: `The output quotes ${quote(words)} from ${listNames(names)}, which does not have these words.`,
    expected: 'words from the document',
    observed: shown(words),
  }
}

function unsupported({ names, claim }: Citation, index: () => FactIndex): Explanation | undefined {
  const missing = claimsIn(claim).find(({ fact }) => !index().supports(fact))
  if (!missing) return undefined
  const closest = index().nearest(missing.fact)
  const hint = closest ? `; the nearest value there is ${code(shownFact(closest))}` : ''
  return {
    evidence: `The output cites ${listNames(names)} for ${code(shownFact(missing))}, which is not in it${hint}.`,
    expected: closest
      ? `a value from the cited document, such as ${shownFact(closest)}`
      : 'a value from the cited document',
    observed: shown(claim.trim()),
  }
}

const NAME_KEYS = ['doc_id', 'document_id', 'source_id', 'source', 'document', 'id', 'url']

const CLAIM_KEYS = ['claim', 'statement', 'sentence', 'text']

const QUOTE_KEYS = ['quote', 'cited_text', 'excerpt', 'snippet']

/** The citations of a structured output: names, or objects with a name and perhaps a claim or a quote. */
function structuredCitations(value: Json): Citation[] {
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
