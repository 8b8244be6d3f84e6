import type { CommandDefinition } from '../command.ts'
import { baseline } from './baseline.ts'
import { history, pull, show, suggest } from './baseline-readers.ts'
import { blame } from './blame.ts'
import { compare } from './compare.ts'
import { calibrate } from './calibrate.ts'
import { explore } from './explore.ts'
import { golden } from './golden.ts'
import { importCommand } from './import.ts'
import { init } from './init.ts'
import { merge } from './merge.ts'
import { noise } from './noise.ts'
import { paraphrase } from './paraphrase.ts'
import { promote } from './promote.ts'
import { report } from './report.ts'
import { run } from './run.ts'
import { shrink } from './shrink.ts'
import { triage } from './triage.ts'
import { validate } from './validate.ts'

export const COMMANDS: CommandDefinition[] = [
  init,
  run,
  baseline,
  merge,
  validate,
  report,
  show,
  compare,
  blame,
  pull,
  history,
  suggest,
  noise,
  calibrate,
  paraphrase,
  golden,
  triage,
  shrink,
  explore,
  importCommand,
  promote,
]
