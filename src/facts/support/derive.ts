import { groupBy } from '../../domain/group-by.ts'
import { lazy } from '../../domain/lazy.ts'
import { type Fact, isBare, isMoment, type Moment, type Quantity } from '../fact.ts'
import type { PlacedFact } from '../facts-in.ts'
import { convert, dimensionOf } from '../words/units.ts'
import type { InPlay } from './records.ts'
import type { Cell } from './rows.ts'
import { isShifted, spansOf } from './time-arithmetic.ts'
import { comesTo, isConstant, type Working, workingsIn } from './working.ts'

/** Operands are the values nearest in the text. With more, some sum of them would match almost anything. */
const REACH = 12
const SENTENCE = 120
const ROUNDS = 4
const MOST_UNSUPPORTED = 300
const MOST_PAIRED = 40
/** Of the values within this share of a stated one, at most `MOST_CHANCE` may be results that it could pass for. */
const NEIGHBOURHOOD = 0.3
const MOST_CHANCE = 0.08
/** A value with fewer digits is some sum of its neighbours by chance, so the words around it must say that it is one. */
const LEAST_TELLING = 100
const WORKED_OUT =
  /[=+×]|\b(?:total\w*|refund\w*|charge\w*|due|owe\w*|comes? to|been|sum|altogether|in all|combined|together|differen\w+|remain\w*|left|leaves?|extra|additional|exceed\w*|over (?:your|the)|more than (?!\d)|(?:cheaper|dearer|less|fewer|longer|shorter|earlier|later|ago|past|since|apart|times|ratio|margin|growth|higher|lower)|rose|risen|grew|grown|fell|fallen|dropped|declin\w+|(?:up|down)(?= (?:by )?\d)|(?:in|de)creas\w+|chang\w+|sav\w+|layover|duration|insgesamt|summe|zusammen|übrig|soit|reste\w*|suma|quedan?|diferen\w+)\b/i

export interface Derivation {
  derived: Set<Fact>
  /** The results that their own working contradicts, with the right one. */
  wrong: Map<Fact, number>
}

export interface Worked {
  derived: Fact[]
  latest: Fact[]
}

export interface Around {
  inPlay(this: void): InPlay
  /** What earlier replies have worked out, and the sound values of the last one that had any. */
  worked(this: void): Worked
  today: Moment[]
  cellOf(this: void, stated: Quantity): Cell | undefined
}

const NOTHING_AROUND: Around = {
  inPlay: () => ({ figures: [], totals: [], differences: [], counts: [], moments: [] }),
  worked: () => ({ derived: [], latest: [] }),
  today: [],
  cellOf: () => undefined,
}

/** Which of a reply's unsupported facts follow by arithmetic from supported ones. A result may be used in turn. */
export function derive(
  placed: readonly PlacedFact[],
  supported: ReadonlySet<Fact>,
  around = NOTHING_AROUND,
): Derivation {
  const facts = placed.flatMap(({ fact }) => (fact.aside ? [] : fact))
  const workings = [...groupBy(placed, ({ within }) => within)].flatMap(([text, own]) =>
    workingsIn(
      text,
      own.map(({ fact }) => fact),
    ),
  )
  const isExplained = new Set(workings.filter(({ isRight }) => isRight).map(({ result }) => result))
  const wrong = new Map<Fact, number>(
    workings.flatMap(({ result, value }) => (value === undefined || isExplained.has(result) ? [] : [[result, value]])),
  )
  const derived = new Set<Fact>()
  const isKnown = (fact: Fact): boolean => (supported.has(fact) || derived.has(fact)) && !wrong.has(fact)
  const open = [...facts.entries()]
    .filter(([, fact]) => !supported.has(fact) && !wrong.has(fact))
    .slice(0, MOST_UNSUPPORTED)
  if (open.length === 0) return { derived, wrong }
  const inPlay = lazy(around.inPlay)
  const surroundings = new Map(
    placed.map(({ fact, within, key = '' }) => [
      fact,
      `${key.replaceAll('_', ' ')} ${within.slice(Math.max(0, fact.start - 60), fact.end + 30)}`,
    ]),
  )
  // Values under the same word, such as each line's "Savings:", are a column that may be added up.
  const labels = new Map(
    placed.map(({ fact, within, key }) => [
      fact,
      key ?? /(\p{L}+)\P{L}*$/u.exec(within.slice(Math.max(0, fact.start - 30), fact.start))?.[1],
    ]),
  )
  for (let round = 0, before = -1; round < ROUNDS && derived.size > before; round++) {
    before = derived.size
    for (const [at, fact] of open) {
      if (isKnown(fact)) continue
      const near = facts.slice(Math.max(0, at - 2 * REACH), at + REACH).filter(isKnown)
      const isShown = ({ result, operands, isRight }: Working): boolean =>
        isRight &&
        (result === fact
          ? operands.every((one) => isKnown(one) || one.aside || isConstant(one))
          : operands.some((one) => one === fact && isConstant(one)))
      const follows = (): boolean => {
        if (isMoment(fact)) return isShifted(fact, [...near, ...around.today])
        if (workings.some(isShown) || isAmong(fact, termsOf(fact, [...derived]))) return true
        const alike = groupBy(facts.slice(0, at).filter(isKnown), (one) => labels.get(one))
        const columns = Array.from(alike.values(), (some) => termsOf(fact, some).reduce((sum, term) => sum + term, 0))
        const mayBeWorked =
          (fact.kind === 'money' && Math.abs(fact.value) >= LEAST_TELLING / 5) ||
          WORKED_OUT.test(surroundings.get(fact)!)
        if (isAmong(fact, spansOf(fact, [...near.filter(isMoment), ...(mayBeWorked ? around.today : [])]))) return true
        if (!mayBeWorked && Math.abs(fact.value) / (fact.step ?? 1) < LEAST_TELLING) return false
        if (mayBeWorked && isChange(fact, near, around)) return true
        return isComputed(fact, near) || isAmong(fact, columns) || isOfRecords(fact, near, inPlay(), around)
      }
      if (follows()) derived.add(fact)
    }
  }
  return { derived, wrong }
}

function isAmong(target: Quantity, results: number[]): boolean {
  return results.some((result) => comesTo(target, result))
}

/** In JSON, a price often has no currency while its total has. */
function termsOf(target: Quantity, quantities: readonly Fact[], isData = false): number[] {
  const terms = quantities.flatMap((one) => {
    if (isMoment(one)) return []
    return inTermsOf(target, one) ?? (isData && isBare(one) && one.role === undefined ? one.value : [])
  })
  return isData ? [...new Set(terms)] : terms
}

function isComputed(target: Quantity, near: Fact[]): boolean {
  const quantities = near.filter((fact): fact is Quantity => !isMoment(fact))
  const results = [...sumsOf(termsOf(target, quantities)), ...productsOf(target, quantities)]
  return isAmong(target, results) || ratiosOf(target, quantities).some((ratio) => comesTo(target, ratio, true))
}

/** How far a stated cell of a table is from the one beside it, as an amount or in percent. */
function isChange(target: Quantity, near: Fact[], { cellOf }: Around): boolean {
  return near.some((stated) => {
    if (isMoment(stated) || Math.abs(stated.start - target.start) > SENTENCE) return false
    const { size = 0, beside = [] } = cellOf(stated) ?? {}
    return beside.some((other) =>
      target.kind === 'percent'
        ? comesTo(target, (100 * (size - other)) / other, true)
        : target.kind === stated.kind && comesTo(target, size - other),
    )
  })
}

/** A total or a difference of the records in play, for one or for all of a party, or beside a value that is stated. */
function isOfRecords(target: Quantity, near: Fact[], play: InPlay, { worked, today }: Around): boolean {
  if (
    isAmong(
      target,
      today.flatMap((day) => play.moments.filter(isMoment).flatMap((then) => spansOf(target, [day, then]))),
    )
  )
    return true
  if (isBare(target) && play.counts.includes(target.value)) return true
  const [totals, differences, figures] = [play.totals, play.differences, play.figures].map((some) =>
    termsOf(target, some, true),
  ) as [number[], number[], number[]]
  const [stated, earlier] = [termsOf(target, near), termsOf(target, worked().derived)]
  const [lately, counted] = [
    termsOf(target, worked().latest),
    near.filter((one) => isBare(one) && Number.isInteger(one.value) && one.value > 1 && one.value < 10),
  ]
  const counts = [...new Set([...play.counts, ...counted.map(({ value }) => Number(value))])]
  const times = (values: number[]): number[] => counts.flatMap((count) => values.map((value) => value * count))
  const apart = (values: number[], others: number[]): number[] =>
    values.flatMap((value) => others.map((other) => value - other))
  const gaps = lazy(() => (totals.length > MOST_PAIRED ? [] : apart(totals, totals)))
  const tiers = [
    () => [...earlier, ...totals, ...differences],
    () => times([...totals, ...stated]),
    () => play.counts.flatMap((count) => stated.map((value) => value / count)),
    () => apart(earlier.slice(-MOST_PAIRED), [...stated, ...earlier.slice(-MOST_PAIRED)]),
    () => [
      ...apart(stated, figures),
      ...apart(
        stated,
        figures.map((value) => -value),
      ),
    ],
    () => apart(stated, totals),
    () => [...times(lately), ...apart(stated, lately)],
    gaps,
    () => times(gaps()),
  ]
  // The likelier kinds come first, and none is tried once a chance match would be too likely.
  const tried = new Set<number>()
  for (const tier of tiers) {
    const close = tier()
      .map(Math.abs)
      .filter((value) => Math.abs(value - Math.abs(target.value)) <= Math.abs(target.value) * NEIGHBOURHOOD)
    for (const value of close) tried.add(Number(value.toPrecision(12)))
    const places = (2 * NEIGHBOURHOOD * Math.abs(target.value)) / (target.step ?? 1)
    if (tier !== tiers[0] && tried.size > Math.max(1, places * MOST_CHANCE)) return false
    if (isAmong(target, close)) return true
  }
  return false
}

/** One stated value as a share of another, or the change between them. A round figure would match by chance. */
function ratiosOf(target: Quantity, quantities: Quantity[]): number[] {
  const isShare = target.kind === 'percent' || (isBare(target) && target.step !== undefined)
  if (!isShare) return []
  const factor = target.kind === 'percent' ? 100 : 1
  const closest = quantities.toSorted((a, b) => Math.abs(a.start - target.start) - Math.abs(b.start - target.start))
  const some = closest
    .filter(({ kind }) => kind !== 'percent')
    .slice(0, Math.abs(target.value) / (target.step ?? 1) >= 100 ? 8 : 4)
  return some.flatMap((part) =>
    some.flatMap((whole) =>
      part === whole || part.kind !== whole.kind
        ? []
        : [part.value / whole.value, part.value / whole.value - 1].map((ratio) => ratio * factor),
    ),
  )
}

/** The quantity in the target's unit, if the two can be added. */
function inTermsOf(target: Quantity, quantity: Quantity): number | undefined {
  if (target.kind !== quantity.kind) return undefined
  if (target.unit && quantity.unit) {
    return dimensionOf(target.unit) === dimensionOf(quantity.unit)
      ? convert(quantity.value, quantity.unit, target.unit)
      : undefined
  }
  const [wanted, given] = [target.currencies ?? [], quantity.currencies ?? []]
  const isSameCurrency = wanted.length === 0 || given.length === 0 || wanted.some((code) => given.includes(code))
  return isSameCurrency && target.unit === quantity.unit ? quantity.value : undefined
}

/** Any two added or subtracted, and any run of neighbours added up, also less the one that follows or precedes it. */
function sumsOf(terms: number[]): number[] {
  return terms.flatMap((first, at) => {
    let run = first
    return terms.slice(at + 1).flatMap((term) => {
      const sums = [first + term, first - term, run + term, run - term, 2 * first - run - term]
      run += term
      return sums
    })
  })
}

function productsOf(target: Quantity, quantities: Quantity[]): number[] {
  return quantities.flatMap((base) => {
    // In JSON, a price often has no currency while its total has.
    const value = inTermsOf(target, base) ?? (isBare(base) && target.kind === 'money' ? base.value : undefined)
    if (value === undefined) return []
    return quantities.flatMap((factor) => {
      if (factor === base || factor.kind === 'money') return []
      if (factor.kind !== 'percent') return value * factor.value
      const share = (value * factor.value) / 100
      return [share, value + share, value - share]
    })
  })
}
