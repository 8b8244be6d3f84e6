/** One difference. `text` completes a sentence that starts with the name of what was edited. */
export interface Edit {
  kind: string
  weakens: boolean
  text: string
}

/** An edit, and whether it was made once in the suite file for all the cases that it reaches. */
export interface CaseEdit extends Edit {
  property?: string
  inSuite?: boolean
}

export function weakening(kind: string, text: string): Edit {
  return { kind, weakens: true, text }
}

export function harmless(kind: string, text: string): Edit {
  return { kind, weakens: false, text }
}

export function without<Item>(items: readonly Item[], others: readonly Item[]): Item[] {
  const excluded = new Set(others)
  return items.filter((item) => !excluded.has(item))
}
