// Stores a baseline for the support example, harms a prompt in a scratch copy, and shows the comment that blocks it.
// It runs the committed bundle, so nothing has to be installed: node scripts/demo.mjs [path to cli.js]
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { fileURLToPath } from 'node:url'

const ROOT = fileURLToPath(new URL('..', import.meta.url))
const CLI = path.resolve(process.argv[2] ?? path.join(ROOT, 'dist/cli.js'))
const PROMPT = 'prompts/refunds/system.txt'
const SHORTER_PROMPT = `The customer asks about a refund.
Look up the order before you refund it.
Be brief, and settle the matter in one reply.
`

const project = fs.mkdtempSync(path.join(os.tmpdir(), 'passband-demo-'))
fs.cpSync(path.join(ROOT, 'fixtures/support'), project, {
  recursive: true,
  filter: (file) => path.basename(file) !== '.passband',
})

function passband(expectedExitCode, ...args) {
  console.log(`\n$ passband ${args.join(' ')}`)
  const { status } = spawnSync(process.execPath, [CLI, ...args], { cwd: project, stdio: 'inherit' })
  if (status === expectedExitCode) return
  console.error(`The demo expected exit code ${expectedExitCode}, and got ${status}.`)
  process.exit(1)
}

console.log('1. A push to main stores a baseline.')
passband(0, 'baseline', '--seed', '1')

console.log(`\n2. A pull request shortens ${PROMPT} to:\n\n${SHORTER_PROMPT.replaceAll(/^(?=.)/gm, '    ')}`)
fs.writeFileSync(path.join(project, PROMPT), SHORTER_PROMPT)
passband(1, 'run', '--changed', PROMPT, '--seed', '7')

console.log('\n3. The pull request gets a red check, and this comment:\n')
console.log(fs.readFileSync(path.join(project, '.passband/comment.md'), 'utf8'))
console.log(`The full report is ${path.join(project, '.passband/report.html')}`)
