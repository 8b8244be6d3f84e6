import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { median } from '../../../src/stats/describe.ts'

export interface Measured {
  seconds: number
  /** The sum of the peaks of the tool's Node processes. */
  mib: number
}

/** Each Node process logs its peak on its way out. One that is killed cannot, so it also logs as it goes. */
const PEAK_LOGGER = `const fs = require('node:fs')
const log = () => fs.writeFileSync(process.env.PEAKS_DIR + '/' + process.pid, String(process.resourceUsage().maxRSS))
log()
setInterval(log, 250).unref()
process.on('exit', log)
`

/** The medians of some runs of a Node program, each in a network namespace that has only loopback. */
export function measure(
  args: string[],
  { dir, repeats, env = {} }: { dir: string; repeats: number; env?: Record<string, string> },
): Measured {
  const logger = path.join(dir, 'peak-logger.cjs')
  fs.writeFileSync(logger, PEAK_LOGGER)
  const runs = Array.from({ length: repeats }, (): Measured => {
    const home = fs.mkdtempSync(path.join(dir, 'home-'))
    const peaks = fs.mkdtempSync(path.join(dir, 'peaks-'))
    const timed = 'ip link set lo up && start=$(date +%s%N) && "$@" >&2 && echo $(($(date +%s%N) - start))'
    const { status, stdout, stderr } = spawnSync(
      'unshare',
      ['-rn', 'bash', '-c', timed, 'bash', process.execPath, ...args],
      {
        cwd: dir,
        encoding: 'utf8',
        maxBuffer: 2 ** 28,
        env: {
          PATH: process.env.PATH,
          HOME: home,
          PEAKS_DIR: peaks,
          NODE_OPTIONS: `--require ${JSON.stringify(logger)}`,
          ...env,
        },
      },
    )
    if (status !== 0) throw new Error(`${args.join(' ')} failed:\n${stderr.slice(-2000)}`)
    const kib = fs
      .readdirSync(peaks)
      .reduce((sum, name) => sum + Number(fs.readFileSync(path.join(peaks, name), 'utf8')), 0)
    return { seconds: Number(stdout) / 1e9, mib: kib / 1024 }
  })
  return { seconds: median(runs.map(({ seconds }) => seconds)), mib: median(runs.map(({ mib }) => mib)) }
}
