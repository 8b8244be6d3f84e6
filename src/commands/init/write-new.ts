import fs from 'node:fs'
import path from 'node:path'
import { messageOf, UsageError } from '../../domain/problem.ts'
import { relativePath } from '../../domain/relative-path.ts'
import { askGit } from '../../processes/git-command.ts'
import type { Layout, NewFile } from './layout.ts'

export interface Written {
  file: string
  action: 'created' | 'kept' | 'extended'
}

export function writeNew({ file, text }: NewFile): Written {
  // Not `existsSync`, to which a link that leads nowhere is no file.
  return writing(file, () => {
    if (fs.lstatSync(file, { throwIfNoEntry: false })) return { file, action: 'kept' }
    fs.mkdirSync(path.dirname(file), { recursive: true })
    fs.writeFileSync(file, text, { flag: 'wx' })
    return { file, action: 'created' }
  })
}

/** Adds `--out` to the end of `.gitignore`, unless git ignores it already or it lies elsewhere. */
export async function ignoreOutput({ root, out }: Layout): Promise<Written[]> {
  const inside = relativePath(root, out)
  if (inside === '' || inside.startsWith('../') || path.isAbsolute(inside)) return []
  if (await askGit(['check-ignore', `${inside}/result.json`], root)) return []
  const line = path.basename(out) === '.passband' ? '.passband/' : `/${inside.replaceAll(/[*?[\\]/g, '\\$&')}/`
  const file = path.join(root, '.gitignore')
  if (!fs.existsSync(file)) {
    // Installing Passband may be what made this folder.
    const packages = fs.existsSync(path.join(root, 'node_modules')) ? 'node_modules/\n' : ''
    return [writeNew({ file, text: `${packages}${line}\n` })]
  }
  return writing(file, () => {
    const text = fs.readFileSync(file, 'utf8')
    if (text.split(/\r?\n/).includes(line)) return []
    const end = text.includes('\r\n') ? '\r\n' : '\n'
    fs.appendFileSync(file, `${text === '' || text.endsWith('\n') ? '' : end}${line}${end}`)
    return [{ file, action: 'extended' }]
  })
}

function writing<Value>(file: string, write: () => Value): Value {
  try {
    return write()
  } catch (error) {
    throw new UsageError({
      place: { file },
      message: `It cannot be written: ${messageOf(error)}`,
      remedy: 'Make its folder writable, and run `passband init` again. What is already written stays.',
    })
  }
}
