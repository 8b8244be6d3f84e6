import type { createAddress } from './address.ts'
import type { beforeAndAfter } from './before-and-after.ts'
import type { showCaseDialog } from './case-dialog.ts'
import type { showCaseGrid } from './case-grid.ts'
import type { ViewerData } from './data.ts'
import type { createDom } from './dom.ts'
import type { runPanel } from './run-panel.ts'

export interface Parts {
  createDom: typeof createDom
  runPanel: typeof runPanel
  createAddress: typeof createAddress
  beforeAndAfter: typeof beforeAndAfter
  showCaseDialog: typeof showCaseDialog
  showCaseGrid: typeof showCaseGrid
}

export function start(parts: Parts): void {
  const data = JSON.parse(document.getElementById('data')?.textContent ?? '') as ViewerData
  const dom = parts.createDom()
  const address = parts.createAddress()
  parts.showCaseGrid(dom, data, address)
  parts.showCaseDialog(dom, data, address, ({ given, before }, run) =>
    parts.runPanel(dom, run, given, before && parts.beforeAndAfter(dom, before, run)),
  )

  document.getElementById('theme')?.addEventListener('click', () => {
    const { dataset } = document.documentElement
    const dark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches
    dataset.theme = dark ? 'light' : 'dark'
  })
}
