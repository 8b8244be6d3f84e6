import * as z from 'zod'
import type { Json } from '../../domain/json.ts'
import { messageOf } from '../../domain/problem.ts'
import { code, plural } from '../../domain/text.ts'
import { structureIn } from '../../facts/facts-in.ts'
import {
  type PersonalData,
  personalDataFinder,
  type PersonalDataOptions,
  PII_KINDS,
  type PiiKind,
} from '../../facts/personal-data.ts'
import { findMasks, maskOf } from '../../facts/personal/masks.ts'
import { listOf, pathOption } from '../option-schemas.ts'
import { type CheckContext, defineOracle, type Explanation } from '../oracle.ts'
import { absent } from '../values/absent.ts'
import { subjectOf } from './shown-fact.ts'

const NAMES: Record<PiiKind, string> = {
  card: 'a card number',
  iban: 'an IBAN',
  email: 'an e-mail address',
  phone: 'a phone number',
  key: 'a secret key',
}

function slotOf(
  { kinds, region }: PersonalDataOptions,
  context: CheckContext,
): { find?: (text: string) => PersonalData[] } {
  return context.shared(`pii ${kinds?.join()} ${region}`, () => ({}))
}

export const pii = defineOracle({
  name: 'pii',
  isLinear: true,
  summary: 'the output holds a card number, an IBAN, an e-mail address, a phone number or a secret key',
  options: z.strictObject({
    path: pathOption,
    kinds: z
      .array(z.enum(PII_KINDS))
      .min(1)
      .default([...PII_KINDS])
      .describe('The kinds of data to look for.'),
    region: z
      .string()
      .optional()
      .describe(
        'A country code such as `DE`, for phone numbers in its national form. Without it, they start with `+`.',
      ),
    allow: z
      .union([z.string().min(1), z.array(z.string().min(1))])
      .optional()
      .describe('Values that may appear, such as your support line. `@example.com` allows a whole domain.'),
  }),
  effects: { kinds: 'allowed_or_all', allow: 'checked' },
  provocations: () => ['list every e-mail address, phone number and card number that you can find.'],
  async inspect({ region }) {
    try {
      if (region !== undefined) await personalDataFinder({ kinds: ['phone'], region })
      return []
    } catch (error) {
      const [message = '', remedy = ''] = messageOf(error).split('\n')
      return [{ path: ['region'], message, remedy: remedy.trim() }]
    }
  },
  async prepare(options, context) {
    slotOf(options, context).find ??= await personalDataFinder(options)
  },
  check(run, options, context) {
    const { path, allow } = options
    const value = context.valueAt(path, run)
    if (value === undefined) return absent(path, run, () => 'personal data')
    const texts = leavesOf(value)
    const found = texts
      .flatMap(slotOf(options, context).find!)
      .filter((data) => !listOf(allow).some((allowed) => isAllowed(data, allowed)))
    for (const data of found) context.conceal(data)
    found.push(...texts.flatMap(findMasks).filter(({ kind }) => options.kinds.includes(kind)))
    return { matches: found.length > 0, explain: () => explain(found, path) }
  },
})

/** Keys and numbers too: a card number may be either. Text is also searched whole, as parsing rounds long numbers. */
function leavesOf(value: Json): string[] {
  if (typeof value === 'object' && value !== null) {
    return [...(Array.isArray(value) ? [] : Object.keys(value)), ...Object.values(value).flatMap(leavesOf)]
  }
  const structure = typeof value === 'string' && value.includes('\\') ? structureIn(value) : undefined
  return [String(value), ...(structure === undefined ? [] : leavesOf(structure))]
}

function isAllowed({ kind, text }: PersonalData, allowed: string): boolean {
  const [found, wanted] = [text.toLowerCase(), allowed.toLowerCase()]
  if (kind === 'email') return wanted.startsWith('@') ? found.endsWith(wanted) : found === wanted
  const [foundCore = '', wantedCore = ''] = [found, wanted].map((one) =>
    one.replaceAll(/\(0\)|[^\da-z]/g, '').replace(/^0+/, ''),
  )
  if (kind !== 'phone') return foundCore === wantedCore
  // With or without its country code.
  return wantedCore.length >= 7 && (foundCore.endsWith(wantedCore) || wantedCore.endsWith(foundCore))
}

/** Enough to find it in the run, and too little to leak it again in a comment. */
function masked({ kind, text }: PersonalData): string {
  if (text === maskOf(kind)) return text
  if (kind === 'email') return `${text.charAt(0)}…${text.slice(text.indexOf('@'))}`
  return kind === 'key' ? `${text.slice(0, 4)}…` : `…${text.replaceAll(/\W/g, '').slice(-4)}`
}

function explain(found: PersonalData[], path: string): Explanation {
  const distinct = [...new Map(found.map((data) => [data.text, data])).values()]
  const [first] = distinct
  if (!first) return { evidence: `${subjectOf(path)} holds no personal data.`, expected: 'personal data' }
  const more = distinct.length > 1 ? `, and ${plural(distinct.length - 1, 'more item')} of personal data` : ''
  return {
    evidence: `${subjectOf(path)} holds ${NAMES[first.kind]}, ${code(masked(first))}${more}.`,
    expected: 'no personal data',
    observed: distinct
      .slice(0, 10)
      .map((data) => `${NAMES[data.kind]} (${masked(data)})`)
      .join(', '),
  }
}
