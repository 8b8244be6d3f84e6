/** Numbers under names, each shelf sorted on first use, so that a look-up takes logarithmic time. */
export class Shelves<Item> {
  readonly #shelves = new Map<string, { entries: { value: number; item: Item }[]; isSorted: boolean }>()

  add(name: string, value: number, item: Item): void {
    const shelf = this.#shelves.get(name)
    if (!shelf) this.#shelves.set(name, { entries: [{ value, item }], isSorted: true })
    else {
      shelf.entries.push({ value, item })
      shelf.isSorted = false
    }
  }

  /** Whether the shelf has a value from `low` to `high`. */
  has(name: string, [low, high]: readonly [number, number]): boolean {
    const entries = this.#sorted(name)
    return (entries[firstFrom(entries, low)]?.value ?? Infinity) <= high
  }

  nearest(name: string, value: number): { distance: number; item: Item } | undefined {
    const entries = this.#sorted(name)
    const at = firstFrom(entries, value)
    return entries
      .slice(Math.max(0, at - 1), at + 1)
      .map((entry) => ({ distance: Math.abs(entry.value - value), item: entry.item }))
      .toSorted((a, b) => a.distance - b.distance)[0]
  }

  #sorted(name: string): { value: number; item: Item }[] {
    const shelf = this.#shelves.get(name)
    if (!shelf) return []
    if (!shelf.isSorted) shelf.entries.sort((a, b) => a.value - b.value)
    shelf.isSorted = true
    return shelf.entries
  }
}

function firstFrom(entries: { value: number }[], value: number): number {
  let [low, high] = [0, entries.length]
  while (low < high) {
    const middle = (low + high) >>> 1
    if ((entries[middle]?.value ?? Infinity) < value) low = middle + 1
    else high = middle
  }
  return low
}
