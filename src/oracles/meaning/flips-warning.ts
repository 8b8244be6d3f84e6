import type { Notice } from '../../domain/notice.ts'
import { code } from '../../domain/text.ts'

/** `where` completes "gave different verdicts …". */
export function flipsWarning(property: string, where: string): Notice {
  return {
    kind: 'judge_flips',
    property,
    message: `${code(property)} is blocking, and its judge gave different verdicts ${where}: it can block by chance.`,
    remedy: 'Make the property `distributional`, or narrow the question until the verdicts hold still.',
  }
}
