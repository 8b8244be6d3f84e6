import type { createCaseDialog } from './case-dialog.ts'
import type { showCaseGrid } from './case-grid.ts'
import type { ViewerData } from './data.ts'
import type { createDom } from './dom.ts'
import type { runPanel } from './run-panel.ts'

export interface Parts {
  createDom: typeof createDom
  runPanel: typeof runPanel
  createCaseDialog: typeof createCaseDialog
  showCaseGrid: typeof showCaseGrid
}

export function start(parts: Parts): void {
  const data = JSON.parse(document.getElementById('data')?.textContent ?? '') as ViewerData
  const dom = parts.createDom()
  const openCase = parts.createCaseDialog(dom, data, parts.runPanel)
  parts.showCaseGrid(dom, data, openCase)

  function followLink(): void {
    const id = new URLSearchParams(location.hash.slice(1)).get('case')
    const view = data.cases.find((other) => other.id === id)
    if (view) openCase(view)
  }
  addEventListener('hashchange', followLink)
  followLink()

  document.getElementById('theme')?.addEventListener('click', () => {
    const { dataset } = document.documentElement
    const dark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches
    dataset.theme = dark ? 'light' : 'dark'
  })
}
