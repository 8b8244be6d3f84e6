import { createAddress } from './address.ts'
import { beforeAndAfter } from './before-and-after.ts'
import { showCaseDialog } from './case-dialog.ts'
import { showCaseGrid } from './case-grid.ts'
import { createDom } from './dom.ts'
import { runPanel } from './run-panel.ts'
import { type Parts, start } from './start.ts'

/**
 * The page's script: the source text of this folder's functions. A function's text leaves its module behind, so each
 * of those files holds one function, imports only types, and is handed the others as arguments.
 */
export function viewerScript(): string {
  const parts: Parts = { createDom, runPanel, createAddress, beforeAndAfter, showCaseDialog, showCaseGrid }
  const entries = Object.entries(parts).map(([name, part]) => `${name}:${String(part)}`)
  // tsx wraps inner functions in a call of this name.
  return `const __name=(value)=>value;(${String(start)})({${entries.join(',')}})`
}
