// Plants causes, triggers and defects in the example applications, and counts how often they are found.
// Usage: npm run bench:investigate -- [--seeds N] [--only PART]... [tau-bench's gpt-4o-airline.json]
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { parseArgs } from 'node:util'

import { benchExplore } from './investigate/explore.ts'
import { benchPromote } from './investigate/promote.ts'
import { benchShrink } from './investigate/shrink.ts'
import { benchTriage } from './investigate/triage.ts'
import { benchBlame, benchCompare } from './investigate/workbench.ts'

const { values, positionals } = parseArgs({
  options: { seeds: { type: 'string', default: '50' }, only: { type: 'string', multiple: true } },
  allowPositionals: true,
})
const EXPLORE_SEEDS = 10
const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'passband-bench-')))
const ignore = (): void => {}
const host = {
  cwd: dir,
  env: { PATH: process.env.PATH },
  runtimeDir: path.join(dir, 'dist'),
  signal: new AbortController().signal,
  now: (): Date => new Date(),
  info: ignore,
  warn: ignore,
  progress: ignore,
}

try {
  const bundler = new URL('../bundle/bundle.mjs', import.meta.url).href
  const { bundle } = (await import(bundler)) as { bundle: (dir: string, entries: string[]) => Promise<void> }
  await bundle(host.runtimeDir, ['child'])
  const bench = { dir, host, seeds: Array.from({ length: Number(values.seeds) }, (_, index) => index + 1) }
  const parts = {
    blame: () => benchBlame(bench),
    compare: () => benchCompare(bench),
    triage: () => benchTriage(bench),
    shrink: () => benchShrink(bench),
    explore: () => benchExplore({ ...bench, seeds: bench.seeds.slice(0, EXPLORE_SEEDS) }),
  }
  const met: boolean[] = []
  for (const [name, part] of Object.entries(parts)) if (values.only?.includes(name) ?? true) met.push(await part())
  if (positionals[0]) met.push(await benchPromote(bench, path.resolve(positionals[0])))
  console.log(met.every(Boolean) ? '\nEvery goal was met.' : '\nA goal was missed.')
  process.exitCode = met.every(Boolean) ? 0 : 1
} finally {
  fs.rmSync(dir, { recursive: true, force: true })
}
