import path from 'node:path'
import type { JsonObject } from '../domain/json.ts'
import type { Issue } from '../domain/problem.ts'
import { code } from '../domain/text.ts'
import { templatesIn } from '../expressions/template.ts'
import { isFile } from '../files/is-file.ts'
import type { Oracle } from './oracle.ts'

/** The files that these options name, as absolute paths. A name that still holds a template is left out. */
export function namedFiles(oracle: Oracle, options: JsonObject, dir: string): { files: string[]; issues: Issue[] } {
  const names = (oracle.files?.(options) ?? []).filter((name) => templatesIn(name).length === 0)
  const missing = oracle.writtenBy ? [] : names.filter((name) => !isFile(path.resolve(dir, name)))
  return {
    files: names.map((name) => path.resolve(dir, name)),
    issues: missing.map((name) => ({
      path: Object.keys(options)
        .filter((key) => typeof options[key] === 'string' && options[key].startsWith(name))
        .slice(0, 1),
      message: `The file ${code(name)} does not exist.`,
      remedy: 'Give its path from the folder of the suite file.',
    })),
  }
}
