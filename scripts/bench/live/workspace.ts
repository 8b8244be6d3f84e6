import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import type { PullRequest } from './pull-requests.ts'

export const EXAMPLE = fileURLToPath(new URL('../../../fixtures/live', import.meta.url))

export interface Step {
  /** The folder of its output. */
  name: string
  args: string[]
  /** Made on a branch of its own. Without one, the step runs on `main`. */
  edit?: PullRequest['edit'] | PullRequest['edit'][]
}

export interface Workspace {
  dir: string
  /** Runs a command unless an earlier benchmark in this folder has finished it, and returns the folder of its output. */
  step: (step: Step) => Promise<string>
}

interface Options {
  dir: string
  cli: string
  /** Called only when a step has to run, so that printing finished results needs no model. */
  modelEnv: () => Promise<NodeJS.ProcessEnv>
}

/** A repository that holds a copy of the example, beside the output of each command. */
export function openWorkspace({ dir, cli, modelEnv }: Options): Workspace {
  const repository = path.join(dir, 'repository')
  const identity = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', '-c', 'commit.gpgsign=false']
  const git = (...args: string[]): void => void execFileSync('git', [...identity, ...args], { cwd: repository })

  if (!fs.existsSync(repository)) {
    const filter = (file: string): boolean => !/^\.|^__pycache__$/.test(path.basename(file))
    fs.cpSync(EXAMPLE, repository, { recursive: true, filter })
    fs.writeFileSync(path.join(repository, '.gitignore'), '__pycache__/\n')
    git('init', '--quiet', '--initial-branch', 'main')
    git('add', '.')
    git('commit', '--quiet', '--message', 'Add the assistant')
  }

  function checkOut({ name, edit }: Step): void {
    git('checkout', '--quiet', '--force', 'main')
    if (!edit) return
    git('checkout', '--quiet', '-B', name)
    for (const { file, from, to } of [edit].flat()) {
      const text = fs.readFileSync(path.join(repository, file), 'utf8')
      if (!text.includes(from)) throw new Error(`${file} no longer holds ${from}, which ${name} edits.`)
      fs.writeFileSync(path.join(repository, file), text.replace(from, to))
    }
    git('commit', '--quiet', '--all', '--message', name)
  }

  async function run(step: Step, out: string): Promise<string> {
    const env = await modelEnv()
    checkOut(step)
    fs.rmSync(out, { recursive: true, force: true })
    console.error(`${step.name}: passband ${step.args.join(' ')}`)
    const child = spawn(process.execPath, [cli, ...step.args, '--out', out], {
      cwd: repository,
      env,
      stdio: ['ignore', 'pipe', 'inherit'],
    })
    let printed = ''
    child.stdout.setEncoding('utf8').on('data', (text: string) => (printed += text))
    const [exitCode] = await once(child, 'close')
    // An `error` says nothing of the gate, and must not be kept as a result.
    if (exitCode !== 0 && exitCode !== 1) throw new Error(`${printed}\n${step.name} ended with exit code ${exitCode}.`)
    return printed
  }

  return {
    dir,
    async step(step) {
      const out = path.join(dir, step.name)
      const finished = path.join(out, 'terminal.txt')
      if (!fs.existsSync(finished)) fs.writeFileSync(finished, await run(step, out))
      return out
    },
  }
}
