import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { bundled } from '#testing/bundled'
import { folder } from '#testing/files'
import { invariant } from '#testing/project'
import { runFromOptions } from '../../library/run-job.ts'
import { readEnvFiles } from './env-files.ts'

const LINES = ['# A=0', 'export A=1 # note', 'not a setting', 'B = "two\\nlines"', 'C=x#y # note', '']

test.each([
  ['LF', LINES.join('\n')],
  ['CRLF and a byte-order mark', `\uFEFF${LINES.join('\r\n')}`],
  ["PowerShell's UTF-16", Buffer.from(`\uFEFF${LINES.join('\r\n')}`, 'utf16le')],
])('a file with %s', async (_, text) => {
  expect(await readEnvFiles(folder({ '.env': text }), {})).toEqual({ A: '1', B: 'two\nlines', C: 'x#y' })
})

test('references are filled in, and other dollars stay', async () => {
  const files = {
    '.env':
      'URL=http://${HOST}:$PORT/${BASE:-v1}\nHOST=a\nPORT=1\nWORD=pa$word\\$HOST\nLOOP=${LOOP}x\nKEY=encrypted:BD',
    '.env.local': 'HOST=b',
  }
  expect(await readEnvFiles(folder(files), { PORT: '2' })).toEqual({
    URL: 'http://b:2/v1',
    HOST: 'b',
    PORT: '1',
    WORD: 'pa$word$HOST',
    LOOP: 'x',
  })
})

test('a virtual environment named .env is passed over', async () => {
  expect(await readEnvFiles(folder({ '.env/pyvenv.cfg': 'home = /usr' }), {})).toEqual({})
})

test('the files fill what is not set, for the suite, the target and an oracle, and their keys are masked', async () => {
  const cwd = folder({
    '.env': 'PB_A=file\nPB_B=file\nPB_C=file\nPB_API_KEY=made-up-key-1',
    '.env.local': 'PB_B=local',
    'passband.yml': {
      target: { module: 'app.mjs', env: { PB_D: '${PB_B}' } },
      cases: [{ id: 'a', input: 1 }],
      required_properties: [
        invariant('own', 'custom', { module: 'app.mjs#check' }),
        invariant('shown', 'equals', { value: '' }),
      ],
    },
    'app.mjs': `export default () => ['A', 'B', 'C', 'D', 'API_KEY'].map((name) => process.env['PB_' + name]).join()
      export const check = () => process.env.PB_A === 'file'`,
  })
  const { violations } = await runFromOptions('check', { cwd, env: { PB_C: 'set' } }, await bundled())
  expect(violations.map(({ property }) => property)).toEqual(['shown'])
  expect(fs.readFileSync(path.join(cwd, '.passband/runs.jsonl'), 'utf8')).toContain('file,local,set,local,***')
})
