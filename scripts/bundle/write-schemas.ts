import fs from 'node:fs'
import path from 'node:path'
import { SCHEMA_FILES } from '../../src/commands/init/editor-schemas.ts'

export function writeSchemas(folder: string): void {
  for (const { name, text } of Object.values(SCHEMA_FILES)) fs.writeFileSync(path.join(folder, name), text())
}
