import { pathToFileURL } from 'node:url'

export type UserFunction = (...args: unknown[]) => unknown
type Exports = Record<string, unknown>

/** What Node says of JavaScript that imports TypeScript, or is written for a bundler. */
const NEEDS_A_LOADER = new Set([
  'ERR_UNKNOWN_FILE_EXTENSION',
  'ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX',
  'ERR_UNSUPPORTED_DIR_IMPORT',
  'ERR_MODULE_NOT_FOUND',
])

let loader: Promise<{ import(file: string): Promise<unknown> }> | undefined

async function importTypeScript(file: string): Promise<unknown> {
  // One loader for all files, so that a hook and the target share their modules.
  loader ??= import('./typescript-loader.ts').then(({ createLoader }) => createLoader(file))
  return (await loader).import(file)
}

/** Node tells where a module fails to parse or link only when that ends the process. Such a module runs no code. */
async function addPlace(error: SyntaxError, file: string): Promise<void> {
  const { stack = '' } = error
  if (!stack.startsWith('SyntaxError') || /^\s+at (?!.*node:)/m.test(stack.split('\n', 3).join('\n'))) return
  const { spawnSync } = await import('node:child_process')
  const { stderr } = spawnSync(process.execPath, ['--no-warnings', file], { encoding: 'utf8', timeout: 10_000 })
  if (stderr?.includes(error.message)) error.stack = stderr
}

async function importFile(file: string): Promise<unknown> {
  if (/\.([cm]?ts|[jt]sx)$/.test(file)) return importTypeScript(file)
  try {
    return await import(pathToFileURL(file).href)
  } catch (error) {
    if (error instanceof SyntaxError && !('code' in error)) await addPlace(error, file)
    const { code = '', stack = '' } = Object(error) as NodeJS.ErrnoException
    if (!NEEDS_A_LOADER.has(code) && !/[\\/]server-only[\\/]/.test(stack)) throw error
    return importTypeScript(file)
  }
}

/** The exported function or, if there is none of this name, the names of those that there are. */
export async function loadFunction(file: string, name = 'default'): Promise<UserFunction | string[]> {
  const loaded = Object(await importFile(file)) as Exports
  // CommonJS puts its exports under `default`.
  const holders = [loaded, Object(loaded.default) as Exports]
  for (const holder of holders) {
    const found = holder[name]
    if (typeof found === 'function' && !(name in Object.prototype)) return found.bind(holder) as UserFunction
    const oracle = definedOracle(found)
    if (oracle) return oracle
  }
  const names = holders.flatMap((holder) => Object.keys(holder).filter((key) => typeof holder[key] === 'function'))
  return [...new Set(names)].filter((key) => key !== 'module.exports')
}

type Run = Record<string, unknown>

interface Definition {
  needs?: string[]
  /** A schema, such as zod's. */
  options?: { parse(options: unknown): unknown }
  check(run: Run, options: unknown): unknown
}

/** A user's oracle may be a definition instead of a function. This is the function that it stands for. */
function definedOracle(exported: unknown): ((...args: unknown[]) => unknown) | undefined {
  const definition = exported as Definition | null | undefined
  if (typeof definition?.check !== 'function') return undefined
  return (run, options) => {
    const lacking = definition.needs?.find((name) => (run as Run)[name] === undefined)
    if (lacking) throw new Error(`The run has no ${lacking} to check.`)
    return definition.check(run as Run, definition.options ? definition.options.parse(options) : options)
  }
}
