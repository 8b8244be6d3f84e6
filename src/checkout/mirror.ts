import fs from 'node:fs'
import path from 'node:path'
import { setImmediate } from 'node:timers/promises'
import type { Twins } from './twins.ts'

/** The files in which installers and people write the project's own path. */
const NAMES_PATHS =
  /(?:\/(?:\.?bin|Scripts)\/[^/]+|\/site-packages\/(?:[^/]+\.(?:pth|egg-link)|_+editable[^/]*\.py)|\/pyvenv\.cfg|\/\.env[^/]*|\.env)$/
const LARGEST_SCRIPT_BYTES = 1 << 20
/** What tools have compiled from the project's code. */
const CACHE = /\/(?:node_modules\/\.(?:cache|vite)|__pycache__\/_+editable[^/]*)$/

/**
 * Gives the second checkout an installed folder, or a file of settings, with every link and path into the working tree
 * re-pointed. One link to the whole would not do: Node and Python follow it, and then find the change's packages.
 * With `share`, files are hard links where the disk allows.
 */
export async function mirror(source: string, twins: Twins, share: boolean, signal: AbortSignal): Promise<void> {
  let canLink = share

  function copyFile(from: string, to: string): void {
    if (NAMES_PATHS.test(from.replaceAll(path.sep, '/'))) {
      const { size, mode } = fs.statSync(from)
      const text = size > LARGEST_SCRIPT_BYTES ? '\0' : fs.readFileSync(from, 'utf8')
      if (!text.includes('\0')) return fs.writeFileSync(to, twins.repoint(text), { mode })
    }
    try {
      if (canLink) return fs.linkSync(from, to)
    } catch {
      canLink = false
    }
    fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE)
    // Python holds its compiled files against the times of their sources.
    if (from.endsWith('.py')) fs.utimesSync(to, new Date(), fs.statSync(from).mtimeMs / 1000)
  }

  async function copy(from: string, to: string, kind: fs.Dirent | fs.Stats): Promise<void> {
    if (CACHE.test(from.replaceAll(path.sep, '/'))) return
    if (kind.isSymbolicLink()) {
      const leadsToFolder = fs.statSync(from, { throwIfNoEntry: false })?.isDirectory()
      const target = twins.at(path.resolve(path.dirname(from), fs.readlinkSync(from)))
      fs.symlinkSync(target, to, leadsToFolder ? 'junction' : 'file')
    } else if (kind.isFile()) copyFile(from, to)
    else if (kind.isDirectory()) {
      await setImmediate(undefined, { signal })
      fs.mkdirSync(to)
      for (const entry of fs.readdirSync(from, { withFileTypes: true })) {
        await copy(path.join(from, entry.name), path.join(to, entry.name), entry)
      }
    }
  }

  const twin = twins.at(source)
  if (fs.lstatSync(twin, { throwIfNoEntry: false })) return
  fs.mkdirSync(path.dirname(twin), { recursive: true })
  await copy(source, twin, fs.lstatSync(source))
}
