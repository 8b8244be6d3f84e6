import type { Change } from './change.ts'
import { replaceInContext } from './replace-in-context.ts'

export const CHANGES: Change[] = [replaceInContext]
