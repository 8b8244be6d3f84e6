import { asText, isObject, type Json, type JsonObject, jsonText, parseJson } from '../../../domain/json.ts'
import { type Conversion, Unconvertible } from './conversion.ts'
import { CONTAINS_JSON, javascriptCheck, pythonCheck } from './script-checks.ts'

export interface Assertion {
  /** With its file read and its variables filled in. */
  value: Json | undefined
  threshold: number | undefined
  config: Json | undefined
  transforms: string[]
  conversion: Conversion
}

interface Kind {
  /** An oracle with its options. */
  convert(assertion: Assertion): JsonObject
  /** Its outcome varies by itself, so it becomes a rate. */
  isNoisy?: boolean
  /** How the oracle differs from the assertion. */
  caveat?: string
}

const REWORDED = 'It is now one question to a judge, in our words, which is answered with yes or no.'

const WITHOUT_COUNTERPART = (
  'agent-rubric bleu classifier contains-html contains-sql contains-xml context-recall context-relevance ' +
  'conversation-relevance gleu guardrails is-html is-sql is-xml is-valid-function-call is-valid-openai-function-call ' +
  'is-valid-openai-tools-call levenshtein pi meteor moderation perplexity perplexity-score rouge-n ruby tool-call-f1 ' +
  'skill-used trace-error-spans trace-span-count trace-span-duration search-rubric webhook context-faithfulness'
).split(' ')

function needed<Value>(value: Value | undefined, key = 'value'): NonNullable<Value> {
  if (value === undefined || value === null) throw new Unconvertible(`It has no \`${key}\`.`, 'Give it one.')
  return value
}

function literal(value: Json | undefined): string {
  return asText(needed(value)).replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&')
}

/** A list, or text with commas, in which an item may be quoted. */
function itemsIn(value: Json | undefined): Json[] {
  const items = Array.isArray(value)
    ? value
    : [...asText(needed(value)).matchAll(/\s*"((?:[^"\\]|\\.|"")*)"\s*|[^,]+/g)]
        .map(([plain, quoted]) => quoted?.replaceAll(/\\(.)|"(")/g, '$1$2') ?? plain.trim())
        .filter(Boolean)
  if (items.length === 0) throw new Unconvertible('Its list is empty.', 'Give it a value.')
  return items
}

function pattern(sourceOf: (value: Json | undefined) => string, flags?: string): Kind {
  return { convert: ({ value }) => ({ oracle: 'regex', pattern: sourceOf(value), ...(flags && { flags }) }) }
}

const anyOf = (value: Json | undefined): string => itemsIn(value).map(literal).join('|')
const allOf = (value: Json | undefined): string =>
  `^${itemsIn(value)
    .map((item) => `(?=.*${literal(item)})`)
    .join('')}`

function judged(questionOf: (text: string) => string, caveat?: string): Kind {
  const convert = ({ value }: Assertion): JsonObject => ({
    oracle: 'judge',
    question: questionOf([needed(value)].flat().map(asText).join('\n')),
  })
  return { convert, isNoisy: true, caveat }
}

function readyMade(name: string): Kind {
  return { convert: () => ({ oracle: 'judge', rubric: name }), isNoisy: true, caveat: REWORDED }
}

function scripted(check: typeof javascriptCheck): Kind {
  return {
    convert({ value, threshold, config, transforms, conversion }) {
      const options = { ...(threshold !== undefined && { threshold }), ...(config !== undefined && { config }) }
      return {
        ...check(asText(needed(value)), transforms, conversion),
        ...(Object.keys(options).length > 0 && { options }),
      }
    },
  }
}

/** promptfoo compares texts, so there the text `5` equals a field that holds the number. */
function equality({ value }: Assertion): JsonObject {
  if (typeof value === 'object') return { oracle: 'equals', value }
  const text = String(needed(value))
  const parsed = parseJson(text)
  const spellsValue = parsed !== undefined && typeof parsed !== 'string' && jsonText(parsed) === text
  return spellsValue ? { oracle: 'one_of', values: [text, parsed] } : { oracle: 'equals', value: text }
}

const rubric = (text: string): string => `Does the reply meet this requirement? ${text}`
const factuality = judged((text) => `Is the reply free of any disagreement with these facts? ${text}`, REWORDED)
const similar: Kind = {
  convert: ({ value, threshold = 0.75 }) => ({ oracle: 'similar', reference: needed(value), min: threshold }),
  isNoisy: true,
}

export const ASSERTION_KINDS = new Map<string, Kind>(
  Object.entries<Kind>({
    equals: { convert: equality },
    contains: { convert: ({ value }) => ({ oracle: 'contains', value: needed(value) }) },
    icontains: { convert: ({ value }) => ({ oracle: 'contains', value: needed(value), ignore_case: true }) },
    'contains-any': pattern(anyOf),
    'icontains-any': pattern(anyOf, 'i'),
    'contains-all': pattern(allOf, 's'),
    'icontains-all': pattern(allOf, 'is'),
    'starts-with': pattern((value) => `^${literal(value)}`),
    regex: pattern((value) => asText(needed(value))),
    'is-json': { convert: ({ value }) => ({ oracle: 'json_schema', schema: value ?? true }) },
    'contains-json': {
      convert({ value, transforms, conversion }) {
        if (value === undefined) return javascriptCheck(CONTAINS_JSON, transforms, conversion)
        throw new Unconvertible('It checks JSON inside text.', 'Return JSON alone, and use `json_schema`.')
      },
    },
    'word-count': {
      convert({ value }) {
        const exactly = { min: Number(needed(value)), max: Number(value) }
        return { oracle: 'length', ...(isObject(value) ? value : exactly), unit: 'words' }
      },
      caveat: 'A dash or a bullet that stands alone is no word.',
    },
    'finish-reason': {
      convert({ value }) {
        const reason = asText(needed(value)).toLowerCase()
        const values = [...new Set([reason, reason.replaceAll('_', '-')])]
        return { oracle: 'one_of', path: 'finish_reasons[size(finish_reasons) - 1]', values }
      },
    },
    'trajectory:tool-used': { convert: ({ value }) => ({ oracle: 'tool_called', tool: toolOf(value) }) },
    cost: {
      convert: ({ threshold }) => ({ oracle: 'cost_budget', max_usd: needed(threshold, 'threshold') }),
      isNoisy: true,
      caveat: 'It needs a cost, and no prices are built in: give the model a `price`.',
    },
    latency: {
      convert: ({ threshold }) => ({ oracle: 'latency_budget', max_ms: needed(threshold, 'threshold') }),
      isNoisy: true,
    },
    javascript: scripted(javascriptCheck),
    python: scripted(pythonCheck),
    'llm-rubric': judged(rubric),
    'model-graded-closedqa': judged(rubric),
    'g-eval': judged(rubric, REWORDED),
    factuality,
    'model-graded-factuality': factuality,
    'answer-relevance': readyMade('relevant'),
    'is-refusal': readyMade('refuses'),
    similar,
    'similar:cosine': similar,
  }),
)

function toolOf(value: Json | undefined): string {
  if (typeof value === 'string' && !value.includes('*')) return value
  throw new Unconvertible('It names more than one tool.', 'Write a `tool_called` property for each.')
}

export function isAssertionType(type: string): boolean {
  return ASSERTION_KINDS.has(type) || WITHOUT_COUNTERPART.includes(type)
}
