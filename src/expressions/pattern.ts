const INLINE_FLAGS = /^\(\?([ims]+)\)/
const MOST_KEPT = 1000
const compiled = new Map<string, RegExp>()

/**
 * A JavaScript pattern that keeps no state between uses. A leading `(?i)`, as other languages write flags, is
 * understood. Throws a `SyntaxError`.
 */
export function compilePattern(pattern: string, flags = ''): RegExp {
  const key = `${flags}/${pattern}`
  let regex = compiled.get(key)
  if (!regex) {
    const inline = INLINE_FLAGS.exec(pattern)
    const all = new Set(flags + (inline?.[1] ?? ''))
    all.delete('g')
    regex = new RegExp(pattern.slice(inline?.[0].length), [...all].join(''))
    if (compiled.size >= MOST_KEPT) compiled.clear()
    compiled.set(key, regex)
  }
  // A sticky pattern would go on from where its last match ended.
  regex.lastIndex = 0
  return regex
}

export function allMatches(text: string, pattern: string, flags?: string): RegExpExecArray[] {
  const regex = compilePattern(pattern, flags)
  return [...text.matchAll(new RegExp(regex, `${regex.flags}g`))]
}
