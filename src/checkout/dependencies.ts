import fs from 'node:fs'
import path from 'node:path'
import { canonicalJson, isObject, type JsonObject, parseJson } from '../domain/json.ts'
import { askGit } from '../processes/git-command.ts'
import type { Unversioned } from './unversioned.ts'

/** How the working tree differs from a commit. */
export interface Difference {
  root: string
  commit: string
  changed: string[]
}

const OF_NODE =
  /(?:^|\/)(?:package(?:-lock)?\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-(?:lock|workspace)\.yaml|bun\.lockb?|patches\/[^/]+\.patch|[^/]+\.(?:prisma|tgz))$/
const OF_PYTHON =
  /(?:^|\/)(?:pyproject\.toml|setup\.(?:py|cfg)|(?:uv|poetry|pdm|pixi|Pipfile)\.lock|Pipfile|pylock[^/]*\.toml|environment\.ya?ml|[^/]*(?:requirements|constraints)[^/]*\.(?:txt|in)|requirements\/[^/]+|[^/]+\.whl)$/
const INSTALLING_KEY = /ependencies$|^(?:name|overrides|resolutions|workspaces|pnpm)$/
/** Sections that set up a linter or a test runner, with all their lines. */
const OTHER_TOOLS = /^\[+tool[.:](?:ruff|mypy|pytest|black|isort|coverage|pyright|pylint)\b.*(?:\n(?!\[).*)*/gm

/** A file's text at the commit and in the working tree. It is empty where there is no such file. */
export async function bothTexts({ root, commit }: Difference, name: string): Promise<[string, string]> {
  const before = await askGit(['cat-file', 'blob', `${commit}:${name}`], root)
  return [before ?? '', textOf(path.join(root, name))]
}

/** The changed files after which an install gives something else. */
export async function changedDependencies(difference: Difference, { installed }: Unversioned): Promise<string[]> {
  const { root, changed } = difference
  const modules = installed.filter((name) => /(?:node_modules|\.pnp\.cjs)$/.test(name))
  const isInstalled = (name: string): boolean =>
    modules.some((folder) => isBelow(name, path.posix.dirname(folder)) || isBelow(folder, path.posix.dirname(name)))
  const found = changed.filter(inCopiedPackage(root, modules)).slice(0, 1)
  for (const name of changed) {
    if (OF_NODE.test(name) ? !isInstalled(name) : !OF_PYTHON.test(name) || name.startsWith('docs/')) continue
    const [before, after] = (await bothTexts(difference, name)).map((text) => whatInstalls(name, text))
    if (before !== after) found.push(name)
  }
  return found
}

/** A manifest without its scripts, its own version and its comments. */
function whatInstalls(name: string, text: string): string {
  const manifest = name.endsWith('.json') ? parseJson(text.trim()) : undefined
  if (isObject(manifest)) {
    const { packages } = manifest
    if (isObject(packages)) return canonicalJson({ ...packages, '': null })
    if (!name.endsWith('package.json')) return canonicalJson(manifest)
    return canonicalJson(Object.fromEntries(Object.entries(manifest).filter(([key]) => INSTALLING_KEY.test(key))))
  }
  const lines = text.replaceAll('\r\n', '\n').replaceAll(OTHER_TOOLS, '').split('\n')
  const says = name.endsWith('pyproject.toml') ? /^\s*(?!#|(?:version|description)\s*=)\S/ : /^\s*[^#\s]/
  return lines
    .filter((line) => says.test(line))
    .join('\n')
    .trim()
}

/** Yarn, pnpm and `npm --install-links` copy a `file:` package, so no link can be re-pointed. */
function inCopiedPackage(root: string, modules: string[]): (name: string) => boolean {
  const sources = modules.flatMap((folder) => {
    const owner = path.posix.dirname(folder)
    const { dependencies, devDependencies } = manifestOf(path.join(root, owner))
    return [dependencies, devDependencies]
      .filter(isObject)
      .flatMap(Object.entries)
      .flatMap(([name, range]) => {
        if (typeof range !== 'string' || !range.startsWith('file:')) return []
        const source = path.posix.join(owner, range.slice('file:'.length))
        const copy = path.join(root, folder, name)
        return fs.existsSync(copy) && fs.realpathSync(copy).includes('node_modules') ? [source] : []
      })
  })
  return (name) => sources.some((source) => isBelow(name, source))
}

function isBelow(name: string, folder: string): boolean {
  return folder === '.' || name.startsWith(`${folder.replace(/\/$/, '')}/`)
}

function manifestOf(folder: string): JsonObject {
  const manifest = parseJson(textOf(path.join(folder, 'package.json')).trim())
  return isObject(manifest) ? manifest : {}
}

function textOf(file: string): string {
  return fs.statSync(file, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(file, 'utf8').trimEnd() : ''
}
