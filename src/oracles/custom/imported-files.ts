import fs from 'node:fs'
import { createRequire, isBuiltin } from 'node:module'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { isFile } from '../../files/is-file.ts'

// Imports are found by their spelling, and no code is run. One inside a comment is followed too, which is harmless.
const SPECIFIER = /(?:\bfrom|\bimport|\b(?:import|require|URL)\s*\()\s*(['"`])([^'"`\n]{1,500})\1/g
const TYPE_IMPORT = /\b(?:import|export)\s+type\s+(?:\{[^{}]*\}|[\w$]+)\s*from\s*(['"])[^'"\n]*\1/g
const PYTHON_IMPORT =
  /(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import\b[ \t]*(\([^()]*\)|[^\n;]*)|import_module\(\s*['"]([\w.]+)/gm
const SCRIPT = /\.[cm]?[jt]sx?$/
const EXTENSIONS = ['.js', '.mjs', '.cjs', '.ts', '.tsx', '.mts', '.cts', '.jsx', '.json']
const INSTALLED = /[\\/](?:node_modules|site-packages)[\\/]/

/**
 * The project's own files that a JavaScript, TypeScript or Python file imports, directly or through others, in an order
 * that is the same on every machine. `dir` is the folder that it runs in.
 */
export async function importedFiles(entry: string, dir: string): Promise<string[]> {
  const reached = new Set([entry])
  const roots = entry.endsWith('.py') ? pythonRoots(entry, dir) : []
  for (const file of reached) {
    const isPython = file.endsWith('.py')
    if (!(isPython || SCRIPT.test(file)) || !isFile(file)) continue
    const source = fs.readFileSync(file, 'utf8')
    for (const found of isPython ? pythonImports(file, source, roots) : await scriptImports(file, source)) {
      if (!INSTALLED.test(`/${path.relative(dir, found)}`)) reached.add(found)
    }
  }
  return [...reached].slice(1)
}

async function scriptImports(file: string, source: string): Promise<string[]> {
  const found: (string | undefined)[] = []
  for (const [, , specifier] of source.replaceAll(TYPE_IMPORT, '').matchAll(SPECIFIER)) {
    if (specifier!.startsWith('.')) found.push(scriptAt(path.resolve(path.dirname(file), specifier!)))
    else if (!isBuiltin(specifier!) && !/[\s:]/.test(specifier!)) found.push(await named(specifier!, file))
  }
  return found.filter((one) => one !== undefined)
}

/** TypeScript may leave out the extension, or write that of the compiled file. */
function scriptAt(written: string): string | undefined {
  const sources = ['t$2', 'tsx'].map((ending) => written.replace(/(\.[cm]?)j(sx?)$/, `$1${ending}`))
  const completed = [written, path.join(written, 'index')].flatMap((base) => EXTENSIONS.map((end) => base + end))
  return [written, ...sources, ...completed].find(isFile)
}

/** A name may lead back into the project: through a workspace, `imports` in package.json, or `paths` in tsconfig.json. */
async function named(specifier: string, file: string): Promise<string | undefined> {
  try {
    return createRequire(file).resolve(specifier)
  } catch {
    const { createJiti } = await import('jiti/static')
    const url = createJiti(file, { tsconfigPaths: true }).esmResolve(specifier, { try: true })
    return url?.startsWith('file:') ? fileURLToPath(url) : undefined
  }
}

/** Where a top-level name may be found: from the file's folder up to the repository's root, and in each one's `src`. */
function pythonRoots(entry: string, dir: string): string[] {
  const above = [path.dirname(entry)]
  while (path.dirname(above.at(-1)!) !== above.at(-1)) above.push(path.dirname(above.at(-1)!))
  const repository = above.findIndex((folder) => fs.existsSync(path.join(folder, '.git')))
  const folders = [...above.slice(0, Math.max(repository, above.indexOf(dir), 0) + 1), dir]
  return folders.flatMap((folder) => [folder, path.join(folder, 'src')])
}

function pythonImports(file: string, source: string, roots: string[]): string[] {
  const statements = source.replaceAll(/#.*/g, '').replaceAll(/\\\r?\n/g, ' ')
  const modules = [...statements.matchAll(PYTHON_IMPORT)].flatMap(([, from, list = '', dynamic]) => {
    const names = list.split(',').flatMap((item) => /[\w.]+/.exec(item)?.[0] ?? [])
    if (dynamic !== undefined) return [dynamic]
    // What is taken from a package may be a module of it.
    return from === undefined ? names : [from, ...names.map((name) => `${from.replace(/\w$/, '$&.')}${name}`)]
  })
  return modules.flatMap((name) => {
    const dots = /^\.*/.exec(name)![0].length
    const parts = name.split('.').filter(Boolean)
    const bases = dots > 0 ? [path.resolve(file, '../'.repeat(dots))] : roots
    const steps = (base: string): string[] => parts.map((_, index) => path.join(base, ...parts.slice(0, index + 1)))
    const found = bases.map((base) =>
      [...(dots > 0 ? [base] : []), ...steps(base)]
        .flatMap((step) => [path.join(step, '__init__.py'), `${step}.py`])
        .filter(isFile),
    )
    return found.find((files) => files.length > 0) ?? []
  })
}
