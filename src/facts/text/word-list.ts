import { lazy } from '../../domain/lazy.ts'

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
