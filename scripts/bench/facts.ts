import fs from 'node:fs'
import path from 'node:path'
import { benchRagtruth } from './facts/ragtruth.ts'
import { benchRecognizers } from './facts/recognizers.ts'
import { benchSchemaSuite } from './facts/schema-suite.ts'
import { benchSpeed } from './facts/speed.ts'
import { benchTau } from './facts/tau-bench.ts'

const BENCHES: Record<string, (folder: string) => void | Promise<void>> = {
  ragtruth: benchRagtruth,
  'recognizers-text': benchRecognizers,
  'tau-bench': benchTau,
  'tau2-airline': benchTau,
  'json-schema-test-suite': benchSchemaSuite,
}

const [data] = process.argv.slice(2)
const present = Object.entries(BENCHES).filter(([name]) => data !== undefined && fs.existsSync(path.join(data, name)))
if (data === undefined || present.length === 0) {
  console.error(`Usage: npm run bench:facts -- FOLDER\nThe folder holds any of: ${Object.keys(BENCHES).join(', ')}.`)
  process.exit(2)
}

benchSpeed()
for (const [name, bench] of present) await bench(path.join(data, name))
for (const name of Object.keys(BENCHES)) {
  if (!fs.existsSync(path.join(data, name))) console.log(`\nNot measured: ${data} has no ${name}.`)
}
