import fs from 'node:fs'
import path from 'node:path'
import { formatOf } from '../../files/format.ts'

const NEVER_CASES = ['**/node_modules/**', '**/.passband/**']

/** The files that an item of `cases` names, in a fixed order. It is a file, a folder or a glob. */
export async function caseFiles(pattern: string, dir: string): Promise<{ files: string[]; isLiteral: boolean }> {
  const portable = pattern.replaceAll('\\', '/')
  // A name may hold a glob's signs, and macOS stores accents as separate marks.
  const spellings = [portable, portable.normalize('NFC'), portable.normalize('NFD')]
  const literal = spellings.map((name) => path.resolve(dir, name)).find((file) => fs.existsSync(file))
  if (literal && !fs.statSync(literal).isDirectory()) return { files: [literal], isLiteral: true }
  if (!literal && !/[*?[{(]/.test(portable)) return { files: [], isLiteral: true }

  const { glob } = await import('tinyglobby')
  const options = { cwd: literal ?? dir, absolute: true, ignore: NEVER_CASES, expandDirectories: false }
  const found = await glob(literal ? '**' : spellings, options)
  const namesExtension = /\.\w+$/.test(portable) && !literal
  const files = found
    .filter((file) => (namesExtension || formatOf(file) !== undefined) && !isLockFile(file))
    .toSorted()
    .map((file) => path.resolve(file))
  return { files, isLiteral: false }
}

/** Excel keeps one beside a file that is open. */
function isLockFile(file: string): boolean {
  return path.basename(file).startsWith('~$')
}
