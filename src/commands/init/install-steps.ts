import fs from 'node:fs'
import path from 'node:path'
import { relativePath } from '../../domain/relative-path.ts'
import { isFile } from '../../files/is-file.ts'
import { type Layout, foldersUp } from './layout.ts'
import { type Language, nearestFile } from './project.ts'
import { yamlScalar } from './yaml-scalar.ts'

interface Installer {
  file: string
  content?: RegExp
  run: string[]
}

interface Toolchain {
  action: string
  /** The action's input for the version. With `-file` it takes `versionFile`. */
  input: string
  version: string
  versionFile: string
  /** The nearest of these files decides. */
  lockfiles: Installer[]
  /** A workspace's member has one of these, and its lockfile further up, so they count only where there is none. */
  manifests: Installer[]
}

const USE_VENV = 'echo "$PWD/.venv/bin" >> "$GITHUB_PATH"'

const TOOLCHAINS: Record<Language, Toolchain> = {
  node: {
    action: 'actions/setup-node@v6',
    input: 'node-version',
    version: '24',
    versionFile: '.nvmrc',
    lockfiles: [
      { file: 'pnpm-lock.yaml', run: ['corepack enable', 'pnpm install --frozen-lockfile'] },
      { file: 'yarn.lock', content: /^__metadata:/m, run: ['corepack enable', 'yarn install --immutable'] },
      { file: 'yarn.lock', run: ['yarn install --frozen-lockfile'] },
      { file: 'bun.lock', run: ['npx --yes bun install --frozen-lockfile'] },
      { file: 'package-lock.json', run: ['npm ci'] },
    ],
    manifests: [{ file: 'package.json', run: ['npm install'] }],
  },
  python: {
    action: 'actions/setup-python@v6',
    input: 'python-version',
    version: '3.x',
    versionFile: '.python-version',
    lockfiles: [
      { file: 'uv.lock', run: ['pipx run uv sync --locked', USE_VENV] },
      { file: 'poetry.lock', run: ['python -m venv .venv', 'pipx run poetry install', USE_VENV] },
      { file: 'Pipfile.lock', run: ['python -m venv .venv', 'pipx run pipenv sync', USE_VENV] },
      { file: 'requirements.txt', run: ['pip install -r requirements.txt'] },
    ],
    manifests: [
      { file: 'pyproject.toml', content: /^\[(project|build-system)\]/m, run: ['pip install .'] },
      { file: 'setup.py', run: ['pip install .'] },
    ],
  },
}

/** The lines of the workflow's steps that install the application. None if it has nothing to install. */
export function installSteps(language: Language, layout: Layout): string[] {
  const toolchain = TOOLCHAINS[language]
  const found = nearestInstaller(toolchain.lockfiles, layout) ?? nearestInstaller(toolchain.manifests, layout)
  if (!found) return language === 'python' ? setupStep(toolchain, layout) : []
  const { run } = found
  const folder = relativePath(layout.root, found.folder)
  return [
    ...setupStep(toolchain, layout),
    ...(run.length === 1 ? [`- run: ${run[0]}`] : ['- run: |', ...run.map((line) => `    ${line}`)]),
    ...(folder ? [`  working-directory: ${yamlScalar(folder)}`] : []),
  ]
}

function nearestInstaller(installers: Installer[], layout: Layout): { run: string[]; folder: string } | undefined {
  for (const folder of foldersUp(layout)) {
    for (const { file: name, content, run } of installers) {
      const file = path.join(folder, name)
      if (isFile(file) && (!content || content.test(fs.readFileSync(file, 'utf8')))) return { run, folder }
    }
  }
  return undefined
}

function setupStep({ action, input, version, versionFile }: Toolchain, layout: Layout): string[] {
  const pinned = nearestFile(layout, versionFile)
  const choice = pinned ? `${input}-file: ${yamlScalar(relativePath(layout.root, pinned))}` : `${input}: '${version}'`
  return [`- uses: ${action}`, `  with: { ${choice} }`]
}
