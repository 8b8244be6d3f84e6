/** One difference. `text` completes a sentence that starts with the name of what was edited. */
export interface Edit {
  kind: string
  weakens: boolean
  text: string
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
