import fs from 'node:fs'
import path from 'node:path'
import type { Workspace } from './workspace.ts'

/** Holds the model as a judge, and then an oracle with no model, against the same labels. */
export async function calibrateStage({ step }: Workspace): Promise<void> {
  for (const property of ['judged_correct', 'facts_grounded']) {
    // At temperature 0 this server gives the same answer every time.
    const args = ['calibrate', property, '--config', 'judge.yml', '--repeats', '1']
    const out = await step({ name: `calibrate-${property}`, args })
    console.log(fs.readFileSync(path.join(out, 'terminal.txt'), 'utf8'))
  }
}
