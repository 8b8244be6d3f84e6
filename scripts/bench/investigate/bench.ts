import fs from 'node:fs'
import path from 'node:path'
import type { Case } from '../../../src/domain/case.ts'
import type { Host } from '../../../src/domain/host.ts'
import type { Suite } from '../../../src/domain/suite.ts'
import { type Lab, withLab } from '../../../src/investigate/lab.ts'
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

type InLab = <Value>(seed: number, use: (lab: Lab) => Promise<Value>) => Promise<Value>

/** Each seed gets a lab of its own, as a command would. */
export function labsOf(
  { host }: Bench,
  { suite, cases = suite.cases, budgetRuns }: { suite: Suite; cases?: Case[]; budgetRuns: number },
): InLab {
  return (seed, use) => withLab({ suite, cases, host }, { seed, budgetRuns }, use)
}
