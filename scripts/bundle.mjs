// Writes dist/, or the folder given: node scripts/bundle.mjs [folder]
import path from 'node:path'
import { bundle } from './bundle/bundle.mjs'

await bundle(path.resolve(process.argv[2] ?? 'dist'))
