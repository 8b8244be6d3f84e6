import { execFileSync } from 'node:child_process'
import path from 'node:path'
import { expect, test } from 'vitest'
import { exactly, invariant, project } from '#testing/project'

const suite = (target: object) => ({
  target,
  cases: [{ id: 'a', input: 1 }],
  sampling_policy: exactly(1),
  required_properties: [invariant('yes', 'equals', { value: 'yes' })],
})

test.each<[string, string, object]>([
  [
    'a standard decorator',
    'a.ts',
    {
      'a.ts': `const yes = (_: unknown, __: unknown) => () => 'yes'\nclass A { @yes say() { return 'no' } }\nexport default () => new A().say()`,
    },
  ],
  [
    'an older decorator on a field',
    'a.ts',
    {
      'tsconfig.json': { compilerOptions: { experimentalDecorators: true } },
      'a.ts': `let seen = ''\nconst Column = () => (_: object, key: string) => { seen = key }\nclass A {\n  @Column() yes!: string\n}\nexport default () => seen`,
    },
  ],
  [
    "JSX for another library's runtime",
    'a.tsx',
    {
      'tsconfig.json': { compilerOptions: { jsx: 'react-jsx', jsxImportSource: 'tiny' } },
      'node_modules/tiny/jsx-runtime.js': 'exports.jsx = (type) => type',
      'a.tsx': 'export default () => <yes />',
    },
  ],
  [
    'paths in a configuration that the root only refers to',
    'src/a.ts',
    {
      'tsconfig.json': { files: [], references: [{ path: './tsconfig.app.json' }] },
      'tsconfig.app.json': { include: ['src'], compilerOptions: { paths: { '@/*': ['./src/*'] } } },
      'src/word.ts': `export const word: string = 'yes'`,
      'src/a.ts': `import 'server-only'\nimport { word } from '@/word'\nexport default () => word`,
    },
  ],
])('%s loads', async (_, module, files) => {
  const job = await project({ 'passband.yml': suite({ module }), ...files }).passband(['run'])
  expect(job.code, job.log).toBe(0)
})

test("Python runs in the project's own environment, and a package needs no __init__.py", async () => {
  const app = project({
    'passband.yml': suite({ python: 'shop/api/chat.py#answer' }),
    'shop/api/chat.py': 'from ..core.where import WORD\ndef answer(request):\n    return WORD',
    'shop/core/where.py': 'import sys\nWORD = "yes" if sys.prefix.endswith(".venv") else "no"',
  })
  execFileSync('python3', ['-m', 'venv', '--without-pip', path.join(app.dir, '.venv')])
  const job = await app.passband(['run'])
  expect(job.code, job.log).toBe(0)
})
