export function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map(cell).join(' | ')} |`
  return [line(head), `|${'---|'.repeat(head.length)}`, ...rows.map(line)].join('\n')
}

function cell(text: string): string {
  // Outside code, `<name>` would be read as a tag.
  const escaped = text.replaceAll(/`[^`]*`|</g, (found) => (found === '<' ? '&lt;' : found))
  return escaped.replaceAll('|', '\\|').replaceAll(/\s+/g, ' ').trim()
}

export function section(level: number, title: string, ...parts: (string | false | undefined)[]): string {
  return [`${'#'.repeat(level)} ${title}`, ...parts].filter(Boolean).join('\n\n')
}

export function sentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}${/[.?!]$/.test(text) ? '' : '.'}`
}

/** A text without its closing "Default: …" or "(default: …)", and that default. */
export function splitDefault(text: string): { meaning: string; fallback: string } {
  const found = /(?:^|\s)Default: ((?:[^.`]|`[^`]*`|\.\d)+)\.(?=\s|$)|\s\(default: (.+)\)$/.exec(text)
  return { meaning: found ? text.replace(found[0], '') : text, fallback: found?.[1] ?? found?.[2] ?? '' }
}
