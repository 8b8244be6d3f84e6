/** Marks a name or value inside a message. Reports show what stands between backticks as code. */
export function code(text: string): string {
  return `\`${text.replaceAll('`', 'ˋ').replaceAll(/\s+/g, ' ')}\``
}

export function formatCount(count: number): string {
  return String(count).replaceAll(/\B(?=(\d{3})+$)/g, ',')
}

/** "1 case", "2,000 cases". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`
}

/** Cuts text to `max` characters, never inside a surrogate pair. Redact first: half a secret is not recognised. */
export function clip(text: string, max: number): string {
  if (text.length <= max) return text
  return `${text.slice(0, max - 1).replace(/[\uD800-\uDBFF]$/, '')}…`
}

/** "`a`, `b`, `c` and 4 more". */
export function listNames(names: readonly string[], most = 5): string {
  const shown = names.slice(0, most).map(code).join(', ')
  return names.length > most ? `${shown} and ${formatCount(names.length - most)} more` : shown
}

/** One form for text that differs only in case: `İ` is `i`, and `ß` is `ss`. */
export function foldCase(text: string): string {
  if (!/[\u0080-\uffff]/.test(text)) return text.toLowerCase()
  return text.toLowerCase().toUpperCase().toLowerCase().replaceAll('i\u0307', 'i').replaceAll('ς', 'σ').normalize()
}

/** The name, or else `name_2`, `name_3` and so on: the first that is free. It is taken from then on. */
export function freeName(name: string, taken: Set<string>): string {
  let free = name
  for (let number = 2; taken.has(free); number++) free = `${name}_${number}`
  taken.add(free)
  return free
}

export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
}
