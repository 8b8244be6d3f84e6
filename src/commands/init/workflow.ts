import path from 'node:path'
import { relativePath } from '../../domain/relative-path.ts'
import { installSteps } from './install-steps.ts'
import type { Layout, NewFile } from './layout.ts'
import type { Language } from './project.ts'
import { slugOf } from './slug.ts'
import { yamlScalar } from './yaml-scalar.ts'

export const UNKNOWN_ACTION = 'OWNER/passband@v1'

interface WorkflowChoices {
  language: Language
  action: string
  branch: string
  /** The variables that the suite reads. Each is taken from a secret of the same name. */
  secrets: string[]
}

/** The workflow's job, which is also the required check. Each suite of a repository has its own. */
export function jobName({ root, suite }: Layout): string {
  const rest = relativePath(root, suite).replace(/(passband)?\.\w+$/, '')
  return ['passband', slugOf(rest, '-')].filter(Boolean).join('-')
}

export function workflow(layout: Layout, { language, action, branch, secrets }: WorkflowChoices): NewFile {
  const job = jobName(layout)
  const install = installSteps(language, layout)
  const steps = [
    '- uses: actions/checkout@v7',
    '  with: { persist-credentials: false }',
    ...install,
    install.length > 0
      ? '# Give the next step the keys of your application in `env`.'
      : '# Install your application here, and give the next step its keys in `env`.',
    `- uses: ${action}`,
    ...inputLines(layout),
    ...(secrets.length > 0 ? ['  env:', ...secrets.map((name) => `    ${name}: \${{ secrets.${name} }}`)] : []),
  ]
  const text = `name: ${job.replace('passband', 'Passband')}
on: { pull_request: {}, merge_group: {}, push: { branches: [${yamlScalar(branch)}] }, workflow_dispatch: {} }
concurrency:
  group: ${job}-\${{ github.ref }}
  cancel-in-progress: \${{ github.event_name == 'pull_request' }}
permissions: { contents: read, actions: read, pull-requests: write }
jobs:
  ${job}:
    runs-on: ubuntu-latest
    steps:
${steps.map((line) => `      ${line}\n`).join('')}`
  return { file: path.join(layout.root, '.github/workflows', `${job}.yml`), text }
}

function inputLines({ root, suite }: Layout): string[] {
  const config = relativePath(root, suite)
  return [`  with: { ${config === 'passband.yml' ? '' : `config: ${yamlScalar(config)}, `}blame: true }`]
}
