import path from 'node:path'
import { folder } from '#testing/files'
import { testHost } from '#testing/host'
import { invariant } from '#testing/project'
import { expect, test } from 'vitest'
import { loadSuite } from './load-suite.ts'
import { importedFiles } from '../oracles/custom/imported-files.ts'

async function imported(entry: string, files: Record<string, unknown>) {
  const dir = folder(files)
  return (await importedFiles(path.join(dir, entry), dir)).map((file) => path.relative(dir, file)).toSorted()
}

test('follows the imports of JavaScript and TypeScript, and leaves out packages and types', async () => {
  const found = await imported('check.ts', {
    'check.ts': `import { a } from './a.js'\nimport type { T } from './types'\nimport 'pad'\nimport fs from 'node:fs'\nimport('@/alias')`,
    'a.ts': `export * from "./lib"\nimport './check.ts'`,
    'lib/index.cjs': `require('../words.json')`,
    'words.json': '[]',
    'types.ts': '',
    'src/alias.ts': '',
    'tsconfig.json': { compilerOptions: { baseUrl: '.', paths: { '@/*': ['./src/*'] } } },
    'node_modules/pad/index.js': '',
  })
  expect(found).toEqual(['a.ts', 'lib/index.cjs', 'src/alias.ts', 'words.json'])
})

test('follows the imports of Python', async () => {
  const found = await imported('evals/check.py', {
    'evals/check.py': 'import os, near as n\nfrom shop import (\n  rules,  # and more\n  NAME)\n# import unused',
    'evals/near.py': '',
    'evals/unused.py': '',
    'src/shop/__init__.py': '',
    'src/shop/rules.py': 'def f():\n    from . import fees\n    from .deep.limits import MOST',
    'src/shop/fees.py': '',
    'src/shop/deep/limits.py': '',
  })
  const inShop = ['__init__', 'deep/limits', 'fees', 'rules'].map((name) => `src/shop/${name}.py`)
  expect(found).toEqual(['evals/near.py', ...inShop])
})

test('an edit of a file that a custom oracle imports is an edit of the property', async () => {
  async function hashWith(files: Record<string, string>) {
    const required_properties = [invariant('p', 'custom', { module: 'check.mjs' })]
    const suite = { target: { command: ['cat'] }, cases: [{ id: 'a', input: 1 }], required_properties }
    const cwd = folder({ 'passband.yml': suite, 'check.mjs': `import './most.mjs'`, 'most.mjs': '1', ...files })
    return (await loadSuite('passband.yml', testHost({ cwd }))).cases[0]!.property_hashes.p
  }
  expect(await hashWith({ 'most.mjs': '2' })).not.toBe(await hashWith({}))
  expect(await hashWith({ 'other.mjs': '2' })).toBe(await hashWith({}))
})
