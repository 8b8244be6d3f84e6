import type { KeyPath } from './entry.ts'

/** A key or an item: the offset at which it is written, and its value's node in the parser's own numbering. */
export interface Branch {
  offset: number
  node: number
}

export type Branches = Map<string | number, Branch>

/** Finds offsets by path. A node's branches are listed when they are first asked for, as most never are. */
export function outline(branchesOf: (node: number) => Branches): (root: Branch, path: KeyPath) => number {
  const listed = new Map<number, Branches>()
  return (root, path) => {
    let reached = root
    for (const key of path) {
      const branches = listed.get(reached.node) ?? branchesOf(reached.node)
      listed.set(reached.node, branches)
      const next = branches.get(key)
      if (!next) break
      reached = next
    }
    return reached.offset
  }
}
