#!/usr/bin/env node
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { runProgram } from './program.ts'
import { openTerminal } from './terminal.ts'

const terminal = openTerminal(path.dirname(fileURLToPath(import.meta.url)), process)
process.exitCode = await runProgram(process.argv.slice(2), terminal)
await terminal.close()
