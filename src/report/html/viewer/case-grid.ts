import type { Address } from './address.ts'
import type { CaseView, CheckView, Standing, ViewerData } from './data.ts'
import type { Dom } from './dom.ts'

/** The grid of cases by runs, with its filters. Only the rows that have been asked for are in the document. */
export function showCaseGrid({ h, cells }: Dom, data: ViewerData, address: Address): void {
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

  /** The checks that the row stands for. */
  function checksOf(view: CaseView): CheckView[] {
    return view.checks.filter(([at, , , note]) =>
      property?.value ? data.properties[at] === property.value : note !== 'not enforced',
    )
  }

  function outcomesOf(view: CaseView): string | undefined {
    return property?.value ? checksOf(view)[0]?.[1] : view.outcomes
  }

  function standingOf(view: CaseView): Standing {
    return property?.value ? (checksOf(view)[0]?.[4] ?? 'passing') : view.standing
  }

  /** Of the row's checks, the one whose rate fell furthest. */
  function changeOf(view: CaseView): { fall: number; text: string } | undefined {
    const changes = checksOf(view).flatMap(([, outcomes, baseline]) => {
      const [passed, runs] = [/[^p]/g, /[^pf]/g].map((others) => outcomes.replaceAll(others, '').length) as [
        number,
        number,
      ]
      const [was = 0, of = 0] = baseline?.replaceAll(',', '').split('/').map(Number) ?? []
      return of && runs ? { fall: was / of - passed / runs, text: `${baseline} → ${passed}/${runs}` } : []
    })
    return changes.toSorted((a, b) => b.fall - a.fall)[0]
  }

  function isShown(view: CaseView, terms: string[]): boolean {
    const outcomes = outcomesOf(view)
    if (outcomes === undefined || (slice?.value && !view.slices.includes(slice.value))) return false
    if (standing?.value === 'trouble') {
      if (property?.value ? !/[fe]/.test(outcomes) : view.standing === 'passing') return false
    } else if (standing?.value && standing.value !== standingOf(view)) return false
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
      h('td', { class: 'wide-only slices' }, ...view.slices.map((name) => h('span', { class: 'tag' }, name))),
      h('td', {}, cells(outcomes, mostCells)),
      h('td', { class: 'figure' }, changeOf(view)?.text ?? `${passed}/${outcomes.length}`),
      h('td', {}, h('span', { class: `pill is-${standingOf(view)}` }, standingOf(view))),
    )
    element.addEventListener('click', ({ target }) => {
      const run = target instanceof HTMLElement ? target.dataset.run : undefined
      address.set({ case: view.id, run: run ?? `${soughtRun(view) ?? ''}` }, true)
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
    const order = ['violated', 'crashed', 'regressed', 'error', 'failing', 'passing']
    matches = data.cases
      .filter((view) => isShown(view, terms))
      .map((view) => ({ view, rank: order.indexOf(standingOf(view)), fall: changeOf(view)?.fall ?? 0 }))
      .toSorted((a, b) => a.rank - b.rank || b.fall - a.fall)
      .map(({ view }) => view)
    rows.replaceChildren()
    showPage()
  }

  const focusRow = (element: Element | null | undefined): void => element?.querySelector('button')?.focus()
  const controls = Object.entries({ q: search, outcome: standing!, slice: slice!, property: property! })
  for (const [key, control] of controls) {
    // Typing makes one step to go back over, and not one for each letter.
    control.addEventListener('input', () =>
      address.set({ [key]: control.value }, control !== search || !address.get(key)),
    )
  }
  search.addEventListener('keydown', (event) => {
    if (event.key !== 'ArrowDown' && event.key !== 'Enter') return
    event.preventDefault()
    focusRow(rows.firstElementChild)
    if (event.key === 'Enter') rows.querySelector('button')?.click()
  })
  more.addEventListener('click', () => {
    const firstNew = rows.childElementCount
    showPage()
    focusRow(rows.children[firstNew])
  })
  rows.addEventListener('keydown', (event) => {
    if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return
    event.preventDefault()
    const current = document.activeElement?.closest('tr')
    if (event.key === 'ArrowDown' && !current?.nextElementSibling) showPage()
    if (event.key === 'ArrowUp' && !current?.previousElementSibling) search.focus()
    focusRow(event.key === 'ArrowDown' ? current?.nextElementSibling : current?.previousElementSibling)
  })
  document.addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.target === search || document.querySelector('dialog[open]')) return
    event.preventDefault()
    search.focus()
  })
  let applied: string | undefined
  address.follow(() => {
    const wanted = JSON.stringify(controls.map(([key]) => address.get(key)))
    if (wanted === applied) return
    applied = wanted
    for (const [key, control] of controls) if (control.value !== address.get(key)) control.value = address.get(key)
    filter()
  })
}
