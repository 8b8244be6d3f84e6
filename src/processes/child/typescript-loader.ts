import { createRequire } from 'node:module'
import path from 'node:path'
import { createFilesMatcher, createPathsMatcher, getTsconfig, parseTsconfig, type TsConfigResult } from 'get-tsconfig'
import { createJiti } from 'jiti/static'
import type TypeScript from 'typescript-api'

/** The loader's own compiler drops standard decorators, and knows only the older form of JSX. */
const DECORATED = /^\s*(?:export\s+)?@[\w$]|[{;(,]\s*@[\w$.]+[(\s]/m

const cache = new Map<string, string>()

/** Loads TypeScript as the project's `tsconfig.json` means it. */
export function createLoader(entry: string): { import(file: string): Promise<unknown> } {
  const plain = createJiti(entry, { jsx: true })
  return createJiti(entry, {
    tsconfigPaths: true,
    alias: referredPaths(entry),
    jsx: true,
    // Its cache knows neither this transform nor the settings that it reads.
    fsCache: false,
    // Next.js lets its server code import this, and anything else is meant to fail on it.
    virtualModules: { 'server-only': {} },
    transform(options) {
      const { source, filename = entry } = options
      const needsCompiler = filename.endsWith('x') || DECORATED.test(source)
      return { code: plain.transform({ ...options, source: needsCompiler ? compiled(source, filename) : source }) }
    },
  })
}

/** The configuration that covers a file. A root one may only refer to others, as Vite's and Nx's do. */
function configOf(file: string): TsConfigResult | undefined {
  const root = getTsconfig(file, 'tsconfig.json', cache) ?? getTsconfig(file, 'jsconfig.json', cache) ?? undefined
  const referred = (root?.config.references ?? []).map((reference) => {
    const named = path.resolve(path.dirname(root!.path), reference.path)
    const own = named.endsWith('.json') ? named : path.join(named, 'tsconfig.json')
    return { path: own, config: parseTsconfig(own, cache) }
  })
  return referred.find((config) => createFilesMatcher(config)(file)) ?? root
}

/** The loader reads `paths` only from a `tsconfig.json`. */
function referredPaths(entry: string): Record<string, string> {
  const found = configOf(entry)
  const matches = found && path.basename(found.path) !== 'tsconfig.json' ? createPathsMatcher(found) : undefined
  const names = Object.keys((matches && found?.config.compilerOptions?.paths) ?? {}).map((name) =>
    name.replace(/\*$/, ''),
  )
  return Object.fromEntries(
    names.flatMap((name) =>
      matches!(name)
        .slice(0, 1)
        .map((to) => [name.replace(/\/$/, ''), to.replace(/[\\/]\*?$/, '')]),
    ),
  )
}

/** The compiler takes a second to load, so only a file that needs it pays. */
function compiled(source: string, fileName: string): string {
  const ts = createRequire(process.argv[1]!)('./typescript.cjs') as typeof TypeScript
  const { options } = ts.convertCompilerOptionsFromJson(configOf(fileName)?.config.compilerOptions ?? {}, '.')
  const { Preserve, ReactJSX, React } = ts.JsxEmit
  const usualJsx = /\bimport\s+(\*\s+as\s+)?React\b/.test(source) ? React : ReactJSX
  const compilerOptions = {
    ...options,
    module: ts.ModuleKind.Preserve,
    target: Math.max(ts.ScriptTarget.ES2020, Math.min(options.target ?? Infinity, ts.ScriptTarget.ES2022)),
    jsx: options.jsx === undefined || options.jsx === Preserve ? usualJsx : options.jsx,
    importHelpers: false,
    sourceMap: false,
  }
  return ts.transpileModule(source, { fileName, compilerOptions }).outputText
}
