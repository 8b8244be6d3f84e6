import path from 'node:path'

/** The program that is timed. */
export const CLI = path.resolve(process.env.PASSBAND_CLI ?? path.join(import.meta.dirname, '../../dist/cli.js'))
