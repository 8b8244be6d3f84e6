import fs from 'node:fs'
import path from 'node:path'
import { relativePath } from '../../domain/relative-path.ts'
import { caseFileJsonSchema, suiteJsonSchema } from '../../suite/json-schema.ts'
import { foldersUp, type Layout, type NewFile } from './layout.ts'

/** The JSON Schemas that the package ships for editors. */
export const SCHEMA_FILES = {
  suite: { name: 'passband.schema.json', text: (): string => `${JSON.stringify(suiteJsonSchema())}\n` },
  cases: { name: 'cases.schema.json', text: (): string => `${JSON.stringify(caseFileJsonSchema())}\n` },
}

export interface EditorSchemas {
  /** The first line of each kind of file. */
  lines: Record<keyof typeof SCHEMA_FILES, string>
  files: NewFile[]
}

/** Editors read the installed package's schemas. A project that has not installed it gets copies in `--out`. */
export function editorSchemas(layout: Layout): EditorSchemas {
  const installed = foldersUp(layout)
    .map((folder) => path.join(folder, 'node_modules/passband/dist'))
    .find((folder) => fs.existsSync(path.join(folder, SCHEMA_FILES.suite.name)))
  const line = (name: string): string =>
    `# yaml-language-server: $schema=${encodeURI(relativePath(layout.dir, path.join(installed ?? layout.out, name)))}`
  const missing = installed ? [] : Object.values(SCHEMA_FILES)
  return {
    lines: { suite: line(SCHEMA_FILES.suite.name), cases: line(SCHEMA_FILES.cases.name) },
    files: missing.map(({ name, text }) => ({ file: path.join(layout.out, name), text: text() })),
  }
}
