import type { Observation } from '../../domain/observation.ts'
import type { CheckContext } from '../oracle.ts'
import { askVerdict } from './asking/ask-verdict.ts'
import type { Sections } from './asking/fence.ts'
import { materialOf } from './asking/material.ts'

export interface Scale {
  question: string
  /** Worst first. */
  levels: string[]
  /** An entry of the suite's `models`. */
  model: string
}

/** The level that a model gives a reply, for a metric. Throws a `CheckError` if it gives none. */
export async function score(
  { question, levels, model }: Scale,
  reply: string,
  run: Observation,
  context: CheckContext,
): Promise<string> {
  const task = `You score one reply of an application on the question below. The levels, worst first: ${levels.join(', ')}.\n\nQuestion: ${question}`
  const material: Sections = [...materialOf(run, context), ['reply', reply]]
  return (await askVerdict({ model, task, options: levels, material, keys: ['verdict', 'value'] }, context)).verdict
}
