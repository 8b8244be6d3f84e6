import fs from 'node:fs'
import path from 'node:path'
import type { Case } from '../../../src/domain/case.ts'
import type { Host } from '../../../src/domain/host.ts'
import type { Suite } from '../../../src/domain/suite.ts'
import { Lab, withLab } from '../../../src/investigate/lab.ts'
import { loadSuite } from '../../../src/suite/load-suite.ts'

export interface Bench {
  dir: string
  host: Host
  seeds: number[]
}

export const EXAMPLES = path.join(import.meta.dirname, '../../../fixtures')

/** A target or oracle among the applications with a planted fault. */
export function planted(name: string): { module: string } {
  return { module: `${path.join(import.meta.dirname, 'planted.mjs')}#${name}` }
}

export function suiteOf({ dir, host }: Bench, name: string, written: object): Promise<Suite> {
  const file = path.join(dir, `${name}.json`)
  fs.writeFileSync(file, JSON.stringify({ name, ...written }))
  return loadSuite(file, host)
}

/** Starts the target once. `labFor` gives each seed a lab of its own on it. */
export function withLabs<Value>(
  { host }: Bench,
  { suite, cases = suite.cases, budgetRuns }: { suite: Suite; cases?: Case[]; budgetRuns: number },
  use: (labFor: (seed: number) => Lab) => Promise<Value>,
): Promise<Value> {
  return withLab({ suite, cases, host }, { budgetRuns }, (shared) =>
    use((seed) => new Lab(shared, { seed, budgetRuns })),
  )
}
