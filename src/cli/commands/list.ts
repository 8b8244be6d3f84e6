import type { CommandDefinition } from '../command.ts'
import { baseline } from './baseline.ts'
import { merge } from './merge.ts'
import { run } from './run.ts'
import { validate } from './validate.ts'

export const COMMANDS: CommandDefinition[] = [run, baseline, merge, validate]
