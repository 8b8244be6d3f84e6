export type Child = Node | string | false | undefined

export interface Dom {
  h<Tag extends keyof HTMLElementTagNameMap>(
    this: void,
    tag: Tag,
    attributes?: Record<string, string>,
    ...children: Child[]
  ): HTMLElementTagNameMap[Tag]
  /** A sentence in which names stand between backticks. */
  marked(this: void, text: string): Child[]
  /** A cell for each run. A click on one can be told by its `data-run`. */
  cells(this: void, outcomes: string, most: number): HTMLElement
  outcomeWord(this: void, letter: string): string
}

/** Elements are built from text nodes alone, so nothing in a result is ever parsed as HTML. */
export function createDom(): Dom {
  const words: Record<string, string> = { p: 'passed', f: 'failed', e: 'error' }
  const outcomeWord = (letter: string): string => words[letter] ?? 'not checked'

  const h: Dom['h'] = (tag, attributes = {}, ...children) => {
    const element = document.createElement(tag)
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value)
    for (const child of children) if (child) element.append(child)
    return element
  }

  function marked(text: string): Child[] {
    return text.split(/`([^`]*)`/).map((part, index) => (index % 2 === 1 ? h('code', {}, part) : part))
  }

  function cells(outcomes: string, most: number): HTMLElement {
    const letters = Array.from(outcomes)
    const label = ['p', 'f', 'e']
      .filter((letter) => letters.includes(letter))
      .map((letter) => `${letters.filter((other) => other === letter).length} ${outcomeWord(letter)}`)
    const shown = letters.slice(0, most).map((letter, index) =>
      h('i', {
        class: `cell is-${letter}`,
        'data-run': `${index + 1}`,
        title: `Run ${index + 1}: ${outcomeWord(letter)}`,
      }),
    )
    const rest = letters.length > most && h('small', {}, `+${letters.length - most}`)
    return h('span', { class: 'cells', role: 'img', 'aria-label': label.join(', ') || 'no runs' }, ...shown, rest)
  }

  return { h, marked, cells, outcomeWord }
}
