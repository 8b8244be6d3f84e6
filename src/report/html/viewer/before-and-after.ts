import type { RunView } from './data.ts'
import type { Child, Dom } from './dom.ts'

/** The base's reply and calls beside this run's, with what only one of them has marked. */
export function beforeAndAfter({ h }: Dom, before: RunView, after: RunView): Child {
  const mostCells = 4_000_000

  /** Each side's tokens, with those outside their longest common sequence marked. */
  function marked(old: string[], now: string[]): [Child[], Child[]] {
    if (old.length * now.length > mostCells) return [[old.join('')], [now.join('')]]
    const common = Array.from({ length: old.length + 1 }, () => new Uint16Array(now.length + 1))
    for (let a = old.length - 1; a >= 0; a--) {
      for (let b = now.length - 1; b >= 0; b--)
        common[a]![b] =
          old[a] === now[b] ? common[a + 1]![b + 1]! + 1 : Math.max(common[a + 1]![b]!, common[a]![b + 1]!)
    }
    const sides: [Child[], Child[]] = [[], []]
    const mark = (side: Child[], tag: 'del' | 'ins', text: string): void => {
      const last = side.at(-1)
      if (last instanceof HTMLElement) last.append(text)
      else side.push(h(tag, {}, text))
    }
    for (let a = 0, b = 0; a < old.length || b < now.length;) {
      if (old[a] === now[b]) {
        sides[0].push(old[a++])
        sides[1].push(now[b++])
      } else if (b === now.length || (a < old.length && common[a + 1]![b]! >= common[a]![b + 1]!))
        mark(sides[0], 'del', old[a++]!)
      else mark(sides[1], 'ins', now[b++]!)
    }
    return sides
  }

  const wordsOf = ({ transcript, output, error }: RunView): string[] => {
    const text =
      transcript?.map(({ role, text: said }) => `${role}: ${said}`).join('\n') ?? output ?? error?.message ?? ''
    return text.match(/\p{Ideographic}|[\p{L}\p{M}\p{N}]+ ?|[^] ?/gu) ?? []
  }
  const callsOf = ({ tool_calls: calls = [] }: RunView): string[] =>
    calls.flatMap(({ name, arguments: given }) => [`${name} `, `${given}\n`])
  const replies = marked(wordsOf(before), wordsOf(after))
  const calls = marked(callsOf(before), callsOf(after))
  const hasCalls = before.tool_calls !== undefined && calls.some((side) => side.length > 0)
  const column = (title: string, side: 0 | 1): HTMLElement =>
    h(
      'section',
      { class: 'part' },
      h('h4', {}, title),
      h('pre', {}, ...replies[side]),
      hasCalls && h('pre', { class: 'calls' }, ...(calls[side].length > 0 ? calls[side] : ['No tool was called.'])),
    )
  return h(
    'div',
    { class: 'side-by-side before-after' },
    column(before.findings ? 'Before, failing too' : 'Before', 0),
    column('After', 1),
  )
}
