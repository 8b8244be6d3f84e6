const LONGEST = 48

/** Text as a short name in small ASCII letters and digits. It is empty if the text has none. */
export function slugOf(text: string, separator = '_'): string {
  const plain = text.normalize('NFKD').replaceAll(/\p{M}/gu, '').toLowerCase()
  const words = plain.match(/[a-z\d]+/g) ?? []
  return words.join(separator).slice(0, LONGEST).replace(/[_-]$/, '')
}
