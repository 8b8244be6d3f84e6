// Gates pull requests of fixtures/live on a live model.
// Usage: npm run bench:live -- [--out FOLDER] [--stage NAME]... [--cli FILE]
// A command whose output is already in the folder is not run again: delete the folder for a fresh measurement.
import os from 'node:os'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { calibrateStage } from './live/calibrate-stage.ts'
import { gateStage } from './live/gate-stage.ts'
import { blameStage, investigateStage } from './live/investigate-stage.ts'
import { modelServer } from './live/model-server.ts'
import { openWorkspace, type Workspace } from './live/workspace.ts'

const STAGES = new Map<string, (workspace: Workspace) => Promise<void>>([
  ['gate', gateStage],
  ['investigate', investigateStage],
  ['blame', blameStage],
  ['calibrate', calibrateStage],
])

const fromRoot = (file: string): string => fileURLToPath(new URL(`../../${file}`, import.meta.url))

const server = modelServer(process.env)
process.on('exit', server.stop)
process.on('SIGTERM', () => process.exit(143))

try {
  const { values } = parseArgs({
    options: {
      out: { type: 'string', default: fromRoot('.cache/live/bench') },
      stage: { type: 'string', multiple: true, default: [...STAGES.keys()] },
      cli: { type: 'string', default: fromRoot('dist/cli.js') },
    },
  })
  const unknown = values.stage.find((name) => !STAGES.has(name))
  if (unknown !== undefined) throw new Error(`There is no stage ${unknown}. Try: ${[...STAGES.keys()].join(', ')}`)

  const dir = path.resolve(values.out)
  const workspace = openWorkspace({ dir, cli: path.resolve(values.cli), modelEnv: server.modelEnv })
  console.log(
    `${os.cpus()[0]?.model}, ${os.availableParallelism()} cores, Node ${process.versions.node}. Output: ${dir}`,
  )
  for (const [name, stage] of STAGES) {
    if (!values.stage.includes(name)) continue
    console.log(`\n## ${name}\n`)
    await stage(workspace)
  }
} catch (error) {
  console.error(error instanceof Error ? error.message : error)
  process.exitCode = 1
} finally {
  server.stop()
}
