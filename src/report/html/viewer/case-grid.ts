import type { OpenCase } from './case-dialog.ts'
import type { CaseView, ViewerData } from './data.ts'
import type { Dom } from './dom.ts'

/** The grid of cases by runs, with its filters. Only the rows that have been asked for are in the document. */
export function showCaseGrid({ h, cells }: Dom, data: ViewerData, openCase: OpenCase): void {
  const pageRows = 30
  const mostCells = 40
  const byId = <Element extends HTMLElement>(id: string): Element => document.getElementById(id) as Element
  const search = byId<HTMLInputElement>('search')
  const [standing, slice, property] = ['standing', 'slice', 'property'].map(byId<HTMLSelectElement>)
  const rows = byId('case-rows')
  const more = byId<HTMLButtonElement>('more-cases')
  const texts = new Map<CaseView, string>()
  let matches: CaseView[] = []

  function wordsIn(value: unknown): string {
    if (typeof value === 'string') return value
    return typeof value === 'object' && value !== null ? Object.values(value).map(wordsIn).join('\n') : ''
  }

  function textOf(view: CaseView): string {
    const text = texts.get(view) ?? wordsIn([view.id, view.intent, view.slices, view.given, view.runs]).toLowerCase()
    texts.set(view, text)
    return text
  }

  function outcomesOf(view: CaseView): string | undefined {
    return property?.value ? view.checks.find(([index]) => `${index}` === property.value)?.[1] : view.outcomes
  }

  function isShown(view: CaseView, terms: string[]): boolean {
    const outcomes = outcomesOf(view)
    if (outcomes === undefined || (slice?.value && !view.slices.includes(slice.value))) return false
    if (standing?.value === 'trouble') {
      if (property?.value ? !/[fe]/.test(outcomes) : view.standing === 'passing') return false
    } else if (standing?.value && standing.value !== view.standing) return false
    return terms.every((term) => textOf(view).includes(term))
  }

  function searchTerms(): string[] {
    return search.value.toLowerCase().split(/\s+/).filter(Boolean)
  }

  /** The run that made the filters show this case, if only some of its runs did. */
  function soughtRun(view: CaseView): number | undefined {
    const failedAt = property?.value ? (outcomesOf(view)?.search(/[fe]/) ?? -1) : -1
    if (failedAt >= 0) return failedAt + 1
    const terms = searchTerms()
    const found = view.runs?.filter((run) => terms.every((term) => wordsIn(run).toLowerCase().includes(term)))
    return found?.length === view.runs?.length ? undefined : found?.[0]?.run
  }

  function row(view: CaseView): HTMLElement {
    const outcomes = outcomesOf(view) ?? ''
    const passed = outcomes.replaceAll(/[^p]/g, '').length
    const element = h(
      'tr',
      {},
      h(
        'th',
        { scope: 'row' },
        h('button', { type: 'button', class: 'link' }, view.id),
        view.intent && h('small', {}, view.intent),
      ),
      h('td', { class: 'wide-only' }, ...view.slices.map((name) => h('span', { class: 'tag' }, name))),
      h('td', {}, cells(outcomes, mostCells)),
      h('td', { class: 'figure wide-only' }, `${passed}/${outcomes.length}`),
      h('td', {}, h('span', { class: `pill is-${view.standing}` }, view.standing)),
    )
    element.addEventListener('click', ({ target }) => {
      const run = target instanceof HTMLElement ? target.dataset.run : undefined
      openCase(view, run ? Number(run) : soughtRun(view))
    })
    return element
  }

  function showPage(): void {
    rows.append(...matches.slice(rows.childElementCount, rows.childElementCount + pageRows).map(row))
    const shown = rows.childElementCount
    const total = `${matches.length.toLocaleString('en')} of ${data.cases.length.toLocaleString('en')} cases`
    byId('case-count').textContent = shown < matches.length ? `${total}; the first ${shown} are shown` : total
    more.hidden = shown === matches.length
  }

  function filter(): void {
    const terms = searchTerms()
    matches = data.cases.filter((view) => isShown(view, terms))
    rows.replaceChildren()
    showPage()
  }

  const focusRow = (element: Element | null | undefined): void => element?.querySelector('button')?.focus()
  byId('filters').addEventListener('input', filter)
  more.addEventListener('click', () => {
    const firstNew = rows.childElementCount
    showPage()
    focusRow(rows.children[firstNew])
  })
  rows.addEventListener('keydown', (event) => {
    if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return
    event.preventDefault()
    const current = document.activeElement?.closest('tr')
    focusRow(event.key === 'ArrowDown' ? current?.nextElementSibling : current?.previousElementSibling)
  })
  document.addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.target === search || document.querySelector('dialog[open]')) return
    event.preventDefault()
    search.focus()
  })
  for (const link of document.querySelectorAll<HTMLElement>('[data-slice]')) {
    link.addEventListener('click', () => {
      if (slice) slice.value = link.dataset.slice ?? ''
      filter()
    })
  }
  filter()
}
