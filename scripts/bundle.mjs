// Writes dist/, or the folder given: node scripts/bundle.mjs [folder]
import path from 'node:path'
import { register } from 'tsx/esm/api'
import { bundle, ROOT } from './bundle/bundle.mjs'

const folder = path.resolve(process.argv[2] ?? 'dist')
await bundle(folder)

// These two import the project's TypeScript.
register()
const { writeSchemas } = await import('./bundle/write-schemas.ts')
const { writeTypes } = await import('./bundle/write-types.ts')
writeSchemas(folder)
writeTypes(ROOT, path.join(folder, 'types'))
