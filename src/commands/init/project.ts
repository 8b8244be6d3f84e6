import fs from 'node:fs'
import path from 'node:path'
import { isObject, parseJson } from '../../domain/json.ts'
import { valueAt } from '../../files/entry.ts'
import { isFile } from '../../files/is-file.ts'
import { askGit } from '../../processes/git-command.ts'
import { foldersUp, type Layout } from './layout.ts'

export const LANGUAGES = ['node', 'python'] as const
export type Language = (typeof LANGUAGES)[number]

const PYTHON_FILES = ['pyproject.toml', 'requirements.txt', 'setup.py', 'Pipfile']

/** The nearest file of this name, from the suite's folder up to the root. */
export function nearestFile(layout: Layout, name: string): string | undefined {
  return foldersUp(layout)
    .map((folder) => path.join(folder, name))
    .find(isFile)
}

/** The languages of the nearest folder that shows any, the likelier first. */
export function languagesOf(layout: Layout): Language[] {
  for (const folder of foldersUp(layout)) {
    const names = fs.existsSync(folder) ? fs.readdirSync(folder) : []
    const python = names.some((name) => PYTHON_FILES.includes(name))
    const node = names.includes('package.json')
    // A Python project has a package.json as soon as it installs Passband, but no dependencies that ship.
    if (node && hasDependencies(path.join(folder, 'package.json'))) return python ? ['node', 'python'] : ['node']
    if (python || names.some((name) => name.endsWith('.py'))) return node ? ['python', 'node'] : ['python']
    if (node) return ['node']
  }
  return []
}

function manifestValue(file: string | undefined, ...keys: string[]): unknown {
  return file && valueAt(parseJson(fs.readFileSync(file, 'utf8')), keys)
}

function hasDependencies(manifest: string): boolean {
  const dependencies = manifestValue(manifest, 'dependencies')
  return isObject(dependencies) && Object.keys(dependencies).some((name) => name !== 'passband')
}

/** The Action in the GitHub repository that the project installed Passband from, if it did. */
export function installedAction(layout: Layout): string | undefined {
  const manifest = nearestFile(layout, 'package.json')
  const source =
    manifestValue(manifest, 'devDependencies', 'passband') ?? manifestValue(manifest, 'dependencies', 'passband')
  if (typeof source !== 'string') return undefined
  const found = /^(?:github:|.*github\.com[:/])?(\w[\w-]*\/[\w.-]+?)(?:\.git)?(?:#([\w./-]+))?$/.exec(source)
  return found ? `${found[1]}@${found[2] ?? 'v1'}` : undefined
}

/** Whether a TypeScript file beside the suite is welcome. One that `tsc` would build with the application is not. */
export function takesTypeScript(layout: Layout): boolean {
  const file = nearestFile(layout, 'tsconfig.json')
  if (!file) return false
  const config = fs.readFileSync(file, 'utf8').replaceAll(/^\s*\/[/*].*$/gm, '')
  const builds = /"(rootDir|outDir)"/.test(config)
  const included = /"(?:include|files)"\s*:\s*\[([^\]]*)/.exec(config)?.[1] ?? '"**/*"'
  return !builds || !/"(\.\/?"|(\.\/)?\*)/.test(included)
}

export function promptfooConfig({ dir }: Layout): string | undefined {
  return ['yaml', 'yml', 'json'].map((extension) => path.join(dir, `promptfooconfig.${extension}`)).find(isFile)
}

/** The branch that pull requests are merged into. */
export async function mainBranch(root: string): Promise<string> {
  const remote = await askGit(['symbolic-ref', '--short', 'refs/remotes/origin/HEAD'], root)
  if (remote) return remote.trim().replace(/^origin\//, '')
  const usual = await askGit(['branch', '--list', '--format=%(refname:short)', 'main', 'master', 'trunk'], root)
  const current = await askGit(['symbolic-ref', '--short', 'HEAD'], root)
  return usual?.trim().split('\n')[0] || current?.trim() || 'main'
}
