import { commandTarget } from './command.ts'
import { httpTarget } from './http.ts'
import { modelTarget } from './model.ts'
import { moduleTarget } from './module.ts'
import { pythonTarget } from './python.ts'
import { recordedTarget } from './recorded.ts'
import type { Target } from './target.ts'
import { testsTarget } from './tests.ts'

export const TARGETS: Target[] = [
  moduleTarget,
  pythonTarget,
  commandTarget,
  httpTarget,
  modelTarget,
  testsTarget,
  recordedTarget,
]

export function targetNamed(kind: string): Target {
  const target = TARGETS.find(({ name }) => name === kind)
  if (!target) throw new Error(`There is no target of the kind ${kind}.`)
  return target
}
