import type { Span } from './fact.ts'
import { findCards } from './personal/find-cards.ts'
import { findEmails } from './personal/find-emails.ts'
import { findKeys } from './personal/find-keys.ts'

export const PII_KINDS = ['card', 'iban', 'email', 'phone', 'key'] as const
export type PiiKind = (typeof PII_KINDS)[number]

export interface PersonalData extends Span {
  kind: PiiKind
}

export interface PersonalDataOptions {
  /** Default: all. */
  kinds?: readonly PiiKind[]
  /** A country code such as `DE`. Without it, a phone number starts with `+`. */
  region?: string
}

type Finder = (text: string) => Span[]

/** Loads what the kinds need. The finder gives its finds in order, and no two overlap. */
export async function personalDataFinder({ kinds = PII_KINDS, region }: PersonalDataOptions = {}): Promise<
  (text: string) => PersonalData[]
> {
  const finders = await Promise.all(kinds.map(async (kind) => ({ kind, find: await finderOf(kind, region) })))
  return (text) => withoutOverlaps(finders.flatMap(({ kind, find }) => find(text).map((span) => ({ kind, ...span }))))
}

async function finderOf(kind: PiiKind, region: string | undefined): Promise<Finder> {
  switch (kind) {
    case 'card':
      return findCards
    case 'email':
      return findEmails
    case 'key':
      return findKeys
    case 'iban':
      return (await import('./personal/find-ibans.ts')).findIbans
    case 'phone':
      return (await import('./personal/phone-finder.ts')).phoneFinder(region)
  }
}

function withoutOverlaps(finds: PersonalData[]): PersonalData[] {
  const kept: PersonalData[] = []
  for (const find of finds.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (find.start >= (kept.at(-1)?.end ?? 0)) kept.push(find)
  }
  return kept
}
