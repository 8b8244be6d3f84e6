import { addDocument } from './add-document.ts'
import { changeLocale } from './change-locale.ts'
import type { Change } from './change.ts'
import { lowerRights } from './lower-rights.ts'
import { paraphrase } from './paraphrase.ts'
import { removeEvidence } from './remove-evidence.ts'
import { removeTool } from './remove-tool.ts'
import { reorderTurns } from './reorder-turns.ts'
import { replaceInContext } from './replace-in-context.ts'
import { replaceInTools } from './replace-in-tools.ts'
import { shuffleContext } from './shuffle-context.ts'

export const CHANGES: Change[] = [
  addDocument,
  shuffleContext,
  paraphrase,
  removeTool,
  removeEvidence,
  replaceInContext,
  replaceInTools,
  changeLocale,
  lowerRights,
  reorderTurns,
]
