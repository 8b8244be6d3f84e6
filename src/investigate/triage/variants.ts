import { canonicalJson } from '../../domain/json.ts'
import { ownValue } from '../../domain/own-value.ts'
import type { CheckedRun, Run } from '../../domain/run.ts'
import { clip } from '../../domain/text.ts'
import type { Redactor } from '../../redaction/redactor.ts'
import type { Symptom, Variant } from './diagnosis.ts'
import { outputText, type Substance, substanceOf } from './substance.ts'
import { faultIn } from './symptoms.ts'

/** A reply, as it is compared with the others. */
export interface ComparedReply {
  failed: boolean
  text: string
  /** Of the run, and for a relation of its follow-up too. */
  substances: Substance[]
  fault?: string
  /** Equal for replies of the same substance. */
  key: string
}

export function repliesOf(
  { case: testCase, property, failing, passing }: Symptom,
  seeksFact: boolean,
): ComparedReply[] {
  const parts = (run: CheckedRun): Run[] => [run, (property && ownValue(run.follow_ups, property.id)) ?? []].flat()
  const all = [...failing, ...passing].map((run, index) => ({
    failed: index < failing.length,
    text: parts(run).map(outputText).join(' → '),
    substances: parts(run).map((part) => substanceOf(part, property, seeksFact)),
    fault: property ? undefined : faultIn(run)?.message,
  }))
  if (seeksFact) dropSerialNumbers(all)
  // A reply too short to tell its language is taken to be in the usual one.
  const languages = all.flatMap(({ substances }) => substances[0]?.language ?? [])
  const usual = commonest(languages)
  return all.map((reply) => {
    for (const substance of reply.substances) {
      if (substance.language === usual || testCase.allowed_variation.includes('language')) delete substance.language
    }
    return { ...reply, key: reply.fault?.replaceAll(/\d+/g, '0') ?? canonicalJson(reply.substances) }
  })
}

/** If every passing reply has a bare number of its own, such as a ticket's, those tell no reply from another. */
function dropSerialNumbers(replies: Pick<ComparedReply, 'failed' | 'substances'>[]): void {
  const factsOf = ({ substances }: (typeof replies)[number]): string[] => substances.flatMap(({ facts }) => facts)
  const counts = new Map<string, number>()
  for (const fact of replies.flatMap(factsOf)) counts.set(fact, (counts.get(fact) ?? 0) + 1)
  const isSerial = (fact: string): boolean => counts.get(fact) === 1 && /^(?:.*: )?\d+$/.test(fact)
  const passing = replies.filter(({ failed }) => !failed)
  if (passing.length < 2 || !passing.every((reply) => factsOf(reply).some(isSerial))) return
  for (const substance of replies.flatMap(({ substances }) => substances))
    substance.facts = substance.facts.filter((fact) => !isSerial(fact))
}

function commonest(values: string[]): string | undefined {
  const count = (value: string): number => values.filter((other) => other === value).length
  return [...new Set(values)].toSorted((a, b) => count(b) - count(a))[0]
}

export function variantsOf(replies: ComparedReply[], redactor: Redactor): Variant[] {
  const variants = new Map<string, Variant>()
  for (const { key, failed, text, substances, fault } of replies) {
    const variant: Variant = variants.get(key) ?? {
      runs: 0,
      failed: 0,
      substance: fault ? 'ends in error' : clip(redactor.text(substances.map(inWords).join(' → ')), 300),
      example: clip(redactor.text(fault ?? text), 300),
    }
    // The failing replies come first, so `example` is one of them.
    if (!failed && variant.failed > 0) variant.passing_example ??= clip(redactor.text(text), 300)
    variants.set(key, { ...variant, runs: variant.runs + 1, failed: variant.failed + Number(failed) })
  }
  return [...variants.values()].toSorted((a, b) => b.runs - a.runs)
}

/** A fact's key has its unit of time in the singular. */
function readable(fact: string): string {
  return fact.replace(/([\d.]+) (minute|day|month)$/, (key, count: string) => (count === '1' ? key : `${key}s`))
}

function inWords({ facts, tools, negated, language }: Substance): string {
  return [
    facts.length > 0 ? `states ${facts.map(readable).join(', ')}` : 'states no fact',
    ...(negated ? ['with a negation'] : []),
    ...(language ? [`in ${language}`] : []),
    ...(tools.length > 0 ? [`calls ${tools.join(', ')}`] : []),
  ].join('; ')
}
