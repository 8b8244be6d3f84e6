/** Builds a table on first use: most jobs import this folder and never call it. */
export function lazy<Value>(build: () => Value): () => Value {
  let value: Value | undefined
  return () => (value ??= build())
}

/** A test for membership of a list of words, separated by white space. */
export function wordList(words: string): (word: string) => boolean {
  const set = lazy(() => new Set(words.trim().split(/\s+/)))
  return (word) => set().has(word)
}

/** Gives each word the position of its entry, plus `first`. An entry lists its spellings with `|` between them. */
export function numbered(entries: string, first: number, step = 1): [string, number][] {
  return entries
    .trim()
    .split(/\s+/)
    .flatMap((entry, index) => entry.split('|').map((word): [string, number] => [word, first + index * step]))
}
