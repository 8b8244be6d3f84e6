import fs from 'node:fs'
import path from 'node:path'

function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK)
    return fs.statSync(file).isFile()
  } catch {
    // The Microsoft Store installs its programs as aliases, which can be started and not examined.
    return /[\\/]WindowsApps[\\/]/i.test(file) && fs.lstatSync(file, { throwIfNoEntry: false }) !== undefined
  }
}

/** The file that a name would start: on the PATH of `env` or, if the name has a folder, from `dir`. */
export function findProgram(name: string, dir: string, env: Record<string, string>): string | undefined {
  const windows = process.platform === 'win32'
  const endings = windows && !path.extname(name) ? (env.PATHEXT ?? '.EXE;.CMD;.BAT').split(';') : ['']
  const searched = env.PATH ?? env.Path ?? '/usr/bin:/bin'
  const folders = path.basename(name) === name ? searched.split(path.delimiter) : ['']
  return folders.flatMap((folder) => endings.map((ending) => path.resolve(dir, folder, name + ending))).find(isProgram)
}
