import fs from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import { licences } from './licences.mjs'
import { oneCore } from './one-core.mjs'
import { separateZod } from './separate-zod.mjs'

export const ROOT = fileURLToPath(new URL('../..', import.meta.url))

const ENTRIES = {
  cli: 'src/cli/main.ts',
  action: 'src/action/main.ts',
  index: 'src/index.ts',
  child: 'src/processes/child/main.ts',
}

// CommonJS libraries call require(). The alias is needed because the Azure SDK imports createRequire too.
const BANNER =
  "import{createRequire as passbandRequire}from'node:module';const require=passbandRequire(import.meta.url);"

function buildEntries(folder, entries, plugins) {
  return build({
    absWorkingDir: ROOT,
    entryPoints: Object.fromEntries(entries.map((name) => [name, ENTRIES[name]])),
    outdir: folder,
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    minify: true,
    platform: 'node',
    format: 'esm',
    target: 'node20',
    mainFields: ['module', 'main'],
    banner: { js: BANNER },
    plugins,
    legalComments: 'none',
    metafile: true,
    write: false,
    logLevel: 'error',
  })
}

/** The child requires the TypeScript compiler in the midst of a synchronous transform, so it is CommonJS. */
function buildCompiler(folder) {
  return build({
    absWorkingDir: ROOT,
    entryPoints: ['typescript-api'],
    outfile: path.join(folder, 'typescript.cjs'),
    bundle: true,
    minify: true,
    platform: 'node',
    external: ['source-map-support'],
    legalComments: 'none',
    metafile: true,
    write: false,
    logLevel: 'error',
  })
}

/** Bundles the named entries. Chunks are split off so that heavy libraries load only when used. */
export async function bundle(folder, entries = Object.keys(ENTRIES)) {
  // The child starts once for each concurrent run, so it shares no chunk with the rest.
  const builds = await Promise.all([
    buildEntries(
      folder,
      entries.filter((name) => name !== 'child'),
      [separateZod, oneCore],
    ),
    buildEntries(
      folder,
      entries.filter((name) => name === 'child'),
      [],
    ),
    buildCompiler(folder),
  ])
  fs.rmSync(path.join(folder, 'chunks'), { recursive: true, force: true })
  for (const file of builds.flatMap(({ outputFiles }) => outputFiles)) {
    fs.mkdirSync(path.dirname(file.path), { recursive: true })
    fs.writeFileSync(file.path, file.contents, { mode: path.basename(file.path) === 'cli.js' ? 0o755 : 0o644 })
  }
  const children = path.join(ROOT, 'src/processes/child')
  for (const name of fs.readdirSync(children).filter((file) => file.endsWith('.py'))) {
    fs.copyFileSync(path.join(children, name), path.join(folder, name))
  }
  fs.writeFileSync(path.join(folder, 'package.json'), '{ "type": "module" }\n')
  const inputs = builds
    .flatMap(({ metafile }) => Object.keys(metafile.inputs))
    .map((input) => input.replace(/^libraries:/, ''))
  fs.writeFileSync(path.join(folder, 'licences.txt'), licences(ROOT, inputs))
}
