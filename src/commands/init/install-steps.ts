import fs from 'node:fs'
import path from 'node:path'
import { type Layout, relativePath } from './layout.ts'
import { type Language, nearestFile } from './project.ts'
import { yamlScalar } from './yaml-scalar.ts'

interface Toolchain {
  action: string
  /** The action's input for the version. With `-file` it takes `versionFile`. */
  input: string
  version: string
  versionFile: string
  /** The first whose file the project has, with this content, installs it. */
  installers: { file: string; content?: RegExp; run: string[] }[]
}

const USE_VENV = 'echo "$PWD/.venv/bin" >> "$GITHUB_PATH"'

const TOOLCHAINS: Record<Language, Toolchain> = {
  node: {
    action: 'actions/setup-node@v6',
    input: 'node-version',
    version: '24',
    versionFile: '.nvmrc',
    installers: [
      { file: 'pnpm-lock.yaml', run: ['corepack enable', 'pnpm install --frozen-lockfile'] },
      { file: 'yarn.lock', content: /^__metadata:/m, run: ['corepack enable', 'yarn install --immutable'] },
      { file: 'yarn.lock', run: ['yarn install --frozen-lockfile'] },
      { file: 'bun.lock', run: ['npx --yes bun install --frozen-lockfile'] },
      { file: 'package-lock.json', run: ['npm ci'] },
      { file: 'package.json', run: ['npm install'] },
    ],
  },
  python: {
    action: 'actions/setup-python@v6',
    input: 'python-version',
    version: '3.x',
    versionFile: '.python-version',
    installers: [
      { file: 'uv.lock', run: ['pipx run uv sync --locked', USE_VENV] },
      { file: 'poetry.lock', run: ['python -m venv .venv', 'pipx run poetry install', USE_VENV] },
      { file: 'Pipfile.lock', run: ['python -m venv .venv', 'pipx run pipenv sync', USE_VENV] },
      { file: 'requirements.txt', run: ['pip install -r requirements.txt'] },
      { file: 'pyproject.toml', content: /^\[(project|build-system)\]/m, run: ['pip install .'] },
      { file: 'setup.py', run: ['pip install .'] },
    ],
  },
}

/** The lines of the workflow's steps that install the application. None if it has nothing to install. */
export function installSteps(language: Language, layout: Layout): string[] {
  const toolchain = TOOLCHAINS[language]
  for (const { file, content, run } of toolchain.installers) {
    const found = nearestFile(layout, file)
    if (!found || (content && !content.test(fs.readFileSync(found, 'utf8')))) continue
    const folder = relativePath(layout.root, path.dirname(found))
    return [
      ...setupStep(toolchain, layout),
      ...(run.length === 1 ? [`- run: ${run[0]}`] : ['- run: |', ...run.map((line) => `    ${line}`)]),
      ...(folder ? [`  working-directory: ${yamlScalar(folder)}`] : []),
    ]
  }
  return language === 'python' ? setupStep(toolchain, layout) : []
}

function setupStep({ action, input, version, versionFile }: Toolchain, layout: Layout): string[] {
  const pinned = nearestFile(layout, versionFile)
  const choice = pinned ? `${input}-file: ${yamlScalar(relativePath(layout.root, pinned))}` : `${input}: '${version}'`
  return [`- uses: ${action}`, `  with: { ${choice} }`]
}
