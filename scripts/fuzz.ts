// Damages the files of a sound project at random. Each must be read, or refused with a place and a remedy, and soon.
// Usage: npm run fuzz -- [--rounds N] [--seed N] [--round N]
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { parseArgs } from 'node:util'
import { deriveSeed } from '../src/domain/hash.ts'
import { loadSuite } from '../src/suite/load-suite.ts'
import { snapshotOf } from '../src/suite/snapshot.ts'
import { mutate } from './fuzz/mutate.ts'
import { SAMPLES } from './fuzz/samples.ts'
import { tryFile } from './fuzz/try-file.ts'
import { scriptHost } from './script-host.ts'

const SLOW_MS = 3000

const { values: flags } = parseArgs({
  options: { rounds: { type: 'string', default: '5000' }, seed: { type: 'string' }, round: { type: 'string' } },
})
const seed = flags.seed ?? String(Math.floor(Math.random() * 1e9))
const rounds = flags.round ? [Number(flags.round)] : Array.from({ length: Number(flags.rounds) }, (_, round) => round)

const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'passband-fuzz-'))
const host = scriptHost(dir, { env: { MODEL: 'small', KEY: 'not-a-real-key' } })
for (const [name, text] of Object.entries({ ...SAMPLES, 'app.mjs': '' })) fs.writeFileSync(path.join(dir, name), text)
const soundSnapshot = snapshotOf(await loadSuite('passband.yml', host))

// The suite file has by far the most to get wrong.
const names = [...Object.keys(SAMPLES), ...Array<string>(4).fill('passband.yml')]
const counts = { read: 0, refused: 0, faults: 0 }
for (const round of rounds) {
  let draws = 0
  const draw = (limit: number): number => deriveSeed(seed, round, draws++) % limit
  const name = names[draw(names.length)]!
  const damaged = mutate(SAMPLES[name]!, draw)
  fs.writeFileSync(path.join(dir, name), damaged)
  try {
    const started = performance.now()
    const outcome = await tryFile(name, host, soundSnapshot)
    if (performance.now() - started > SLOW_MS) throw new Error(`It took over ${SLOW_MS} ms.`)
    counts[outcome]++
  } catch (error) {
    counts.faults++
    const kept = path.join(dir, `round-${round}-${name}`)
    fs.writeFileSync(kept, damaged)
    console.error(`${kept}\nAgain: npm run fuzz -- --seed ${seed} --round ${round}\n`, error)
  }
  fs.writeFileSync(path.join(dir, name), SAMPLES[name]!)
}

console.log(`Seed ${seed}: ${counts.read} read, ${counts.refused} refused, ${counts.faults} faults.`)
if (counts.faults > 0) process.exitCode = 1
else fs.rmSync(dir, { recursive: true })
