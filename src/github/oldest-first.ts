interface Dated {
  id: number
  created_at: string | null
}

/** Orders artifacts. Their ids do not rise with time: a re-run's upload can have a lower one than the first attempt's. */
export function oldestFirst(a: Dated, b: Dated): number {
  return Date.parse(a.created_at ?? '') - Date.parse(b.created_at ?? '') || a.id - b.id
}
