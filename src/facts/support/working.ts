import { type Fact, isBare, isMoment, type Quantity } from '../fact.ts'
import { exactly, roundedFrom } from './tolerance.ts'

// Arithmetic that a text writes out: "3 × ($64 + $23) = $261", or "0.7 (840 / 1,200)".

export interface Working {
  operands: Quantity[]
  result: Quantity
  isRight: boolean
  /** What the operands come to, if the text can be read in no other way. */
  value?: number
}

type Token = Quantity | string
const BREAK = '|'
const MOST_TOKENS = 200
const SIGNS: Record<string, string> = {
  '×': '*',
  x: '*',
  '·': '*',
  '÷': '/',
  '−': '-',
  '–': '-',
  '≈': '=',
  '[': '(',
  '{': '(',
  ']': ')',
  '}': ')',
}
const SPELT: Record<string, string> = {
  plus: '+',
  minus: '-',
  times: '*',
  'divided by': '/',
  'multiplied by': '*',
  equals: '=',
}

/** `facts` are those of this text, in order. */
export function workingsIn(text: string, facts: readonly Fact[]): Working[] {
  if (!/[=≈(]|equals|approx/.test(text)) return []
  const stretches: { tokens: Token[]; isPlain: boolean }[] = [{ tokens: [], isPlain: true }]
  let end = 0
  for (const fact of [...facts.filter(({ aside }) => aside !== 'identifier' && aside !== 'implied'), undefined]) {
    if (fact && fact.start < end) continue
    const { signs, words } = readGap(text.slice(end, fact?.start))
    const isJoined = signs.some((sign) => sign !== ')')
    const own = !fact || isMoment(fact) ? BREAK : fact
    // "a -b" has lost its operator to the number.
    const joint = isJoined ? [] : [typeof own !== 'string' && own.value < 0 && words === 0 ? '+' : BREAK]
    for (const token of [...signs, ...joint, own]) {
      if (token === BREAK) stretches.push({ tokens: [], isPlain: true })
      else stretches.at(-1)!.tokens.push(token)
    }
    if (words > 2 && isJoined && !signs.includes(BREAK)) stretches.at(-1)!.isPlain = false
    end = fact?.end ?? end
  }
  return stretches.flatMap(({ tokens, isPlain }) => (tokens.length > MOST_TOKENS ? [] : workingsOf(tokens, isPlain)))
}

/** The operators and brackets between two values. Words that only say what a value is are passed over. */
function readGap(gap: string): { signs: string[]; words: number } {
  const bare = (gap.length > 200 ? `${gap.slice(0, 60)}|${gap.slice(-60)}` : gap)
    .replaceAll(/\\(?:text|mathrm|mathbf)\{[^{}]*\}|\\(?:left|right|boxed|[dt]?frac|[,;! ()[\]])|\*\*|__|[$~`]/g, ' ')
    .replaceAll(/\\(?:times|cdot)/g, '*')
    .replaceAll(/\\div|\}\s*\{/g, (found) => (found === '\\div' ? '/' : ')/('))
    .replaceAll(/\\approx|\n\s*=/g, '=')
    .replaceAll(/\([^()=]*\p{L}[^()=]*\)|\/ ?\p{L}+|(?<=\p{L})-(?=\p{L})/gu, ' ')
    .replaceAll(/\b(?:plus|minus|times|divided by|multiplied by|equals)\b/g, (word) => SPELT[word]!)
  const pieces = bare.match(/\p{L}[\p{L}\p{N}'’_]*|\S|\n/gu) ?? []
  const signs = pieces
    .map((piece) => (Object.hasOwn(SIGNS, piece) ? SIGNS[piece]! : piece))
    .filter((piece) => !/^\p{L}/u.test(piece))
  return { signs: signs.map((sign) => ('+-*/=()'.includes(sign) ? sign : BREAK)), words: pieces.length - signs.length }
}

function workingsOf(tokens: Token[], isPlain: boolean): Working[] {
  const parts: Token[][] = [[]]
  const isEquation: boolean[] = []
  for (const [at, token] of tokens.entries()) {
    // A bracket straight after a value explains it.
    const explains = token === '(' && typeof tokens[at - 1] === 'object'
    if (token === '=' || explains) isEquation.push(!explains)
    if (token === '=' || explains) parts.push([])
    if (token !== '=') parts.at(-1)!.push(token)
  }
  return parts.slice(1).flatMap((right, at) => {
    const left = parts[at]!
    const [ofLeft, ofRight] = [left, right].map((part) => part.filter((token) => typeof token === 'object')) as [
      Quantity[],
      Quantity[],
    ]
    if (ofLeft.length === 0 || ofRight.length === 0) return []
    const forwards =
      ofLeft.length > 1 ? held(left, ofLeft, ofRight[0]!, isPlain && isEquation[at]! && ofRight.length === 1) : []
    return [...forwards, ...(ofRight.length > 1 ? held(right, ofRight, ofLeft.at(-1)!, false) : [])]
  })
}

function held(tokens: Token[], operands: Quantity[], result: Quantity, isSure: boolean): Working[] {
  // A percentage is a share or so many points, and "million" may be said only once.
  const readers = [
    (one: Quantity) => (one.kind === 'percent' ? one.value / 100 : one.value),
    (one: Quantity) => one.value,
    (one: Quantity) => one.value / (one.scale ?? 1),
    (one: Quantity) => Math.abs(one.readings.at(-1)!),
  ]
  const values = readers.flatMap((reader) => valueOf(tokens, reader) ?? [])
  if (values.length === 0) return []
  const factors = [1, result.scale ?? 1, ...(result.kind === 'percent' ? [100] : [])]
  const isOtherCurrency = (one: Quantity): boolean =>
    Boolean(result.currencies?.length && one.currencies?.length) &&
    !one.currencies!.some((code) => result.currencies!.includes(code))
  if (operands.every(isOtherCurrency)) return []
  const isRight = values.some((value) => factors.some((factor) => comesTo(result, value * factor, true)))
  const isSimple = [...operands, result].every(
    (one) => one.kind !== 'percent' && !one.scale && !one.hedge && (!one.unit || one.unit === result.unit),
  )
  const isWhole = typeof tokens[0] === 'object' || tokens[0] === '('
  return [{ operands, result, isRight, value: isSure && isSimple && isWhole ? values[0] : undefined }]
}

/** Whether the quantity is this result, as a careful writer would round it. Which way a difference is taken is open. */
export function comesTo(stated: Quantity, result: number, mayRound = false): boolean {
  return stated.readings.some((reading) => {
    const size = Math.abs(reading)
    const [low, high] = stated.hedge || stated.step ? roundedFrom(stated, size) : exactly(size)
    const slack = mayRound ? Math.min((stated.step ?? 1) / 2, size / 10) : 0
    return (
      Math.abs(result) >= Math.min(low, size - slack) - 1e-9 && Math.abs(result) <= Math.max(high, size + slack) + 1e-9
    )
  })
}

/** Brackets that the sentence opened or closes, and signs before the first value, are left out. */
function valueOf(tokens: Token[], read: (quantity: Quantity) => number): number | undefined {
  let at = tokens.findIndex((token) => typeof token === 'object' || token === '(')
  function factor(): number {
    const token = tokens[at++]
    if (typeof token === 'object') return read(token)
    if (token === '-') return -factor()
    const inner = token === '(' ? sum() : Number.NaN
    if (tokens[at] === ')') at++
    return inner
  }
  function product(): number {
    let value = factor()
    while (tokens[at] === '*' || tokens[at] === '/') value = tokens[at++] === '*' ? value * factor() : value / factor()
    return value
  }
  function sum(): number {
    let value = product()
    while (tokens[at] === '+' || tokens[at] === '-')
      value = tokens[at++] === '+' ? value + product() : value - product()
    return value
  }
  const value = sum()
  return Number.isFinite(value) && tokens.slice(at).every((token) => token === ')') ? value : undefined
}

const CONSTANTS = new Set([1, 2, 3, 4, 7, 12, 24, 30, 52, 60, 100, 360, 365, 1000])

/** The 100 of a percentage, the 2 of a mean and the 12 of a year need no source. */
export function isConstant(quantity: Quantity): boolean {
  return isBare(quantity) && CONSTANTS.has(quantity.value)
}
