import fs from 'node:fs'
import path from 'node:path'

/** How the paths of the working tree map to those of a second checkout. */
export interface Twins {
  first: string
  second: string
  /** The twin of a path. One outside the working tree is its own. */
  at(this: void, file: string): string
  /** The text, with every path into the working tree replaced by its twin. */
  repoint(text: string): string
}

export function twinsOf(first: string, second: string): Twins {
  const roots = [...new Set([first, fs.realpathSync(first)])]
  const spellings = new Map<string, string>()
  for (const root of roots) {
    // Plain, in a URL, and as Windows' paths are written in settings and in Python's strings.
    for (const spell of [String, forward, inUrl, escaped]) spellings.set(spell(root), spell(second))
  }
  const choices = [...spellings.keys()].map((text) => text.replaceAll(/[$()*+.?[\\\]^{|}]/g, String.raw`\$&`))
  // `/app` is no part of `/app2`, `/srv/app` or `http://host/app`, but it is of `sqlite:////app/db`.
  const pattern = new RegExp(String.raw`(?<![\w.~-])(?<!\b(?:https?|wss?):/)(?:${choices.join('|')})(?![\w.-])`, 'g')
  return {
    first,
    second,
    at(file) {
      const inside = roots.map((root) => path.relative(root, path.resolve(first, file))).find(staysInside)
      return inside === undefined ? file : path.join(second, inside)
    },
    repoint: (text) => text.replaceAll(pattern, (root) => spellings.get(root) ?? root),
  }
}

const forward = (file: string): string => file.replaceAll(path.sep, '/')
const inUrl = (file: string): string => encodeURI(forward(file))
const escaped = (file: string): string => file.replaceAll('\\', '\\\\')

function staysInside(relative: string): boolean {
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative)
}
