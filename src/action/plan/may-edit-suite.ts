import fs from 'node:fs'
import path from 'node:path'
import type { Changes, Selection } from '../../domain/selection.ts'
import type { Suite } from '../../domain/suite.ts'

const SUITE_RULES = new Set(['suite_file', 'case_file', 'named_file'])
const DATA_FILE = /\.(ya?ml|jsonl?|ndjson|[ct]sv)$/i

/**
 * Whether a change that selects no case may still have weakened the suite, which only the baseline can tell.
 * A case file that was deleted is no longer known for one.
 */
export function mayEditSuite(suite: Suite, changes: Changes, { reasons }: Selection): boolean {
  if (reasons.some(({ rule }) => SUITE_RULES.has(rule))) return true
  const paths = 'paths' in changes ? changes.paths : []
  return paths.some((file) => DATA_FILE.test(file) && !fs.existsSync(path.join(suite.root, file)))
}
