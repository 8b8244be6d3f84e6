import type { Address } from './address.ts'
import type { CaseView, RunView, ViewerData } from './data.ts'
import type { Child, Dom } from './dom.ts'

/** The dialog that shows the case which the address names: its properties by runs, and one run at a time. */
export function showCaseDialog(
  dom: Dom,
  data: ViewerData,
  address: Address,
  panelOf: (view: CaseView, run: RunView) => Child[],
): void {
  const { h, cells, outcomeWord } = dom
  const mostRuns = 200
  const dialog = h('dialog', { 'aria-labelledby': 'case-title' })
  const unknown = h('p', { class: 'caveat', role: 'alert', hidden: '' })
  document.body.append(dialog)
  document.querySelector('main')?.prepend(unknown)
  dialog.addEventListener('click', (event) => event.target === dialog && dialog.close())
  let shown: CaseView | undefined
  dialog.addEventListener('close', () => {
    if (shown && !dialog.open) address.closeCase()
  })

  function header(view: CaseView): HTMLElement {
    const close = h('button', { type: 'button' }, 'Close')
    close.addEventListener('click', () => dialog.close())
    const tags = view.slices.map((slice) => h('span', { class: 'tag' }, slice))
    const about = h(
      'p',
      { class: 'muted' },
      h('span', { class: `pill is-${view.standing}` }, view.standing),
      ...tags,
      view.place,
    )
    return h(
      'header',
      {},
      h('div', {}, h('h2', { id: 'case-title' }, view.id), about, view.intent && h('p', {}, view.intent)),
      close,
    )
  }

  function checks(view: CaseView): HTMLElement {
    const rows = view.checks.map(([property, outcomes, baseline, note]) =>
      h(
        'tr',
        {},
        h('th', { scope: 'row' }, h('code', {}, data.properties[property])),
        h('td', {}, cells(outcomes, mostRuns)),
        h('td', { class: 'muted' }, [baseline && `baseline ${baseline}`, note].filter(Boolean).join(' · ')),
      ),
    )
    return h('table', { class: 'checks' }, h('tbody', {}, ...rows))
  }

  function command(text: string): HTMLElement {
    const line = h('code', {}, text)
    const copy = h('button', { type: 'button', 'aria-label': `Copy ${text}` }, 'Copy')
    copy.addEventListener('click', () => {
      getSelection()?.selectAllChildren(line)
      navigator.clipboard?.writeText(text).then(
        () => (copy.textContent = 'Copied'),
        () => (copy.textContent = 'Selected'),
      )
    })
    return h('div', { class: 'command' }, line, copy)
  }

  function runTabs(view: CaseView): { list: HTMLElement; panel: HTMLElement; select(run: number): void } {
    const firstRuns = Array.from(view.outcomes.slice(0, mostRuns), (_, index) => index + 1)
    const numbers = [...new Set([...firstRuns, ...(view.runs ?? []).map(({ run }) => run)])]
    const panel = h('div', { role: 'tabpanel', id: 'run-panel', tabindex: '0' })
    const tabs = numbers.map((run) => {
      const letter = view.outcomes[run - 1] ?? '-'
      const attributes = {
        type: 'button',
        role: 'tab',
        id: `run-${run}`,
        'aria-controls': 'run-panel',
        'aria-label': `Run ${run}: ${outcomeWord(letter)}`,
      }
      const tab = h('button', attributes, h('i', { class: `cell is-${letter}` }), `${run}`)
      tab.addEventListener('click', () => select(run))
      return tab
    })
    let current = 0

    function select(run: number): void {
      current = Math.max(0, numbers.indexOf(run))
      for (const [index, tab] of tabs.entries()) {
        tab.setAttribute('aria-selected', `${index === current}`)
        tab.tabIndex = index === current ? 0 : -1
      }
      const found = view.runs?.find((other) => other.run === numbers[current])
      const absent = h('p', { class: 'muted' }, numbers.length > 0 ? data.absentRun : 'This case did not run.')
      panel.replaceChildren(h('div', {}, ...(found ? panelOf(view, found) : [absent])))
      panel.setAttribute('aria-labelledby', `run-${numbers[current]}`)
      tabs[current]?.focus({ preventScroll: true })
      if (shown === view) address.set({ run: `${numbers[current] ?? ''}` })
    }

    const list = h('div', { role: 'tablist', 'aria-label': 'Runs' }, ...tabs)
    list.addEventListener('keydown', (event) => {
      const moves: Record<string, number> = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: -1 }
      const index = moves[event.key]
      if (index === undefined) return
      event.preventDefault()
      select(numbers.at(index % numbers.length) ?? 1)
    })
    return { list, panel, select }
  }

  /** A run that violates an invariant comes before one that only lowers a rate. */
  function mostTelling(view: CaseView): number {
    const violated = view.checks.filter((check) => check[3]?.endsWith('violation')).map(([at]) => data.properties[at])
    const unenforced = view.checks.filter((check) => check[3] === 'not enforced').map(([at]) => data.properties[at])
    const failing = (counts: (property: string) => boolean): number | undefined =>
      view.runs?.find(({ findings }) => findings?.some(({ status, property }) => status === 'fail' && counts(property)))
        ?.run
    const first = Math.max(1, view.outcomes.search(/[fe]/) + 1)
    return (
      failing((property) => violated.includes(property)) ??
      failing((property) => !unenforced.includes(property)) ??
      (/[fe]/.test(view.outcomes) ? first : (failing(() => true) ?? first))
    )
  }

  address.follow(() => {
    const id = address.get('case')
    const view = data.cases.find((other) => other.id === id)
    unknown.hidden = !id || view !== undefined
    unknown.textContent = `This job has no case “${id}”. It may not have been selected.`
    if (view === shown) return
    shown = undefined
    if (!view) return dialog.close()
    const tabs = runTabs(view)
    const matrix = checks(view)
    matrix.addEventListener('click', ({ target }) => {
      if (target instanceof HTMLElement && target.dataset.run) tabs.select(Number(target.dataset.run))
    })
    const about = h('div', { class: 'about' }, matrix, ...view.commands.map(command))
    dialog.replaceChildren(h('div', { class: 'sheet' }, header(view), about, tabs.list, tabs.panel))
    if (!dialog.open) dialog.showModal()
    dialog.scrollTop = 0
    tabs.select(Number(address.get('run')) || mostTelling(view))
    shown = view
  })
}
