// Writes docs/reference.md from the definitions, or the file given: npm run reference [-- file]
import fs from 'node:fs'
import { referencePage } from './reference/reference-page.ts'

fs.writeFileSync(process.argv[2] ?? new URL('../docs/reference.md', import.meta.url), await referencePage())
