import path from 'node:path'
import { type Fact, isMoment } from '../../../src/facts/fact.ts'
import { scanFacts } from '../../../src/facts/scan-facts.ts'
import type { Language } from '../../../src/facts/text/language.ts'
import { convert } from '../../../src/facts/words/units.ts'
import { printTable, readJson, share } from './figures.ts'

interface Expected {
  Text: string
  Resolution?: { value?: string | null; subtype?: string }
  Value?: { Timex?: string; FutureResolution?: { duration?: string } }
}

interface Spec {
  Input: string
  Results: Expected[]
}

type Value = number | string

interface Measure {
  name: string
  file: string
  /** Which of the file's cases are about this kind. */
  takes?(spec: Spec): boolean
  wanted(expected: Expected): Value | undefined
  found(fact: Fact): Value | undefined
}

const LANGUAGES: Record<string, Language> = {
  English: 'en',
  German: 'de',
  French: 'fr',
  Spanish: 'es',
  Portuguese: 'pt',
}

function resolved({ Resolution }: Expected): number | undefined {
  return Resolution?.value ? Number(Resolution.value.replace(',', '.').replace('%', '')) : undefined
}

/** The German file gives no subtypes, so its cases all count, fractions too. */
const isPlain = ({ Resolution }: Expected): boolean => !/fraction|power/.test(Resolution?.subtype ?? '')

/** The specs give "50 cents" as 50 of the unit "cent". */
function amountOf(fact: Fact): number | undefined {
  if (isMoment(fact)) return undefined
  return fact.scale === 0.01 ? fact.value * 100 : fact.value
}

const NUMBERS = { file: 'Number/*/NumberModel.json', wanted: resolved, found: amountOf }

const MEASURES: Measure[] = [
  { ...NUMBERS, name: 'whole and decimal numbers', takes: ({ Results }) => Results.every(isPlain) },
  {
    name: 'currency',
    file: 'NumberWithUnit/*/CurrencyModel.json',
    wanted: resolved,
    found: (fact) => (fact.kind === 'money' ? amountOf(fact) : undefined),
  },
  { ...NUMBERS, name: 'fractions and powers', takes: ({ Results }) => !Results.every(isPlain) },
  {
    name: 'percentages',
    file: 'Number/*/PercentModel.json',
    wanted: resolved,
    found: (fact) => (fact.kind === 'percent' ? fact.value : undefined),
  },
  {
    name: 'durations',
    file: 'DateTime/*/DurationParser.json',
    wanted: ({ Value }) => Number(Value?.FutureResolution?.duration?.replace(',', '.')) || undefined,
    found: (fact) => (fact.kind === 'duration' && fact.unit ? convert(fact.value, fact.unit, 'second') : undefined),
  },
  {
    name: 'dates, relative ones included',
    file: 'DateTime/*/DateParser.json',
    wanted: ({ Value }) => Value?.Timex?.replace('XXXX', '-'),
    found: (fact) => (fact.kind === 'date' ? fact.value : undefined),
  },
]

function normal(values: (Value | undefined)[]): string {
  const present = values.filter((value) => value !== undefined)
  return present
    .map((value) => (typeof value === 'number' ? value.toPrecision(12) : value))
    .toSorted()
    .join(' ')
}

function specsOf(folder: string, measure: Measure, language: string): Spec[] {
  const specs = readJson<Spec[]>(path.join(folder, measure.file.replace('*', language)))
  return specs.filter((spec) => measure.takes?.(spec) ?? true)
}

/** A case agrees if the likeliest readings are exactly its values. The specs count "one" in "one more", so idioms count. */
function agrees({ Input, Results }: Spec, measure: Measure, language: Language | undefined): boolean {
  const facts = scanFacts(Input, language).filter(
    ({ aside }) => aside === undefined || aside === 'idiom' || aside === 'reference',
  )
  return normal(facts.map((fact) => measure.found(fact))) === normal(Results.map((result) => measure.wanted(result)))
}

export function benchRecognizers(folder: string): void {
  for (const isTold of [false, true]) {
    const rows = MEASURES.map((measure) => [
      measure.name,
      ...Object.entries(LANGUAGES).map(([name, language]) => {
        const specs = specsOf(folder, measure, name)
        return share(specs.filter((spec) => agrees(spec, measure, isTold ? language : undefined)).length, specs.length)
      }),
    ])
    const title = isTold ? 'with the language given' : 'with the language guessed, as the oracles do'
    printTable(`Recognizers-Text, ${title}`, ['agreement', ...Object.keys(LANGUAGES)], rows)
  }
}
