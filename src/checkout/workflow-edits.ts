import type { Host } from '../domain/host.ts'
import { isObject, type Json, type JsonObject, jsonText } from '../domain/json.ts'
import { bothTexts, type Difference } from './dependencies.ts'

/** What a change does to the job that is running, which a second checkout would inherit. */
export interface WorkflowEdits {
  /** The values that the commit gave to variables. Undefined is a variable that it did not set. */
  variables: Record<string, string | undefined>
  /** The variables whose value at the commit only a runner could compute. */
  unknown: string[]
  /** The workflows in which it edits a command that installs packages. */
  installing: string[]
}

interface WorkflowJob {
  /** As written, expressions included. */
  env: Record<string, string>
  matrix: string
  /** The lines of its scripts. */
  lines: string[]
}

const WORKFLOW = /^(?:\.(?:github|gitea|forgejo)\/workflows\/[^/]+|\.gitlab-ci)\.ya?ml$/
const INSTALLS_PACKAGES =
  /\b(?:pip3?|uv|poetry|conda|mamba|npm|pnpm|yarn|bun) (?:.* )?(?:install|add|i) .*[\w"'](?:==|[<>~]=|@)/
const EXPORTS = /\b([A-Za-z_]\w*)(?:=|<<).*\bGITHUB_ENV\b|^\s*export ([A-Za-z_]\w*)=/
const SECRET = /^\$\{\{\s*(?:secrets\.\w+|github\.token)\s*\}\}$/

export async function workflowEdits(difference: Difference, env: Host['env']): Promise<WorkflowEdits> {
  const edits: WorkflowEdits = { variables: {}, unknown: [], installing: [] }
  // On a laptop, no workflow has set anything.
  if (!env.CI && !env.GITHUB_ACTIONS) return edits
  const running = /\/(\.\w+\/workflows\/[^@]+)@/.exec(env.GITHUB_WORKFLOW_REF ?? '')?.[1]
  const files = await Promise.all(
    difference.changed
      .filter((name) => WORKFLOW.test(name))
      .map(async (name) => ({ name, texts: await bothTexts(difference, name) })),
  )
  for (const { name, texts } of files) {
    if (running !== undefined && name !== running && !texts[1].includes('workflow_call')) continue
    const after = await jobIn(texts[1], env)
    // A renamed workflow was one of those that are gone.
    const earlier = texts[0] || files.find((file) => file.texts[1] === '' && /passband/i.test(file.texts[0]))?.texts[0]
    const before = after && (await jobIn(earlier ?? '', env))
    if (!before || !after) continue
    compareVariables(before, after, env, edits)
    const installs = (job: WorkflowJob): string =>
      job.lines.filter((line) => INSTALLS_PACKAGES.test(line) && !/passband/i.test(line)).join()
    if (installs(before) !== installs(after)) edits.installing.push(name)
  }
  return edits
}

function compareVariables(before: WorkflowJob, after: WorkflowJob, env: Host['env'], edits: WorkflowEdits): void {
  for (const name of Object.keys({ ...before.env, ...after.env })) {
    const [old, now] = [before.env[name], after.env[name]]
    const isOfMatrix = old?.includes('matrix.') && before.matrix !== after.matrix
    // A key lets the application in, and does not make it another one.
    if ((old === now && !isOfMatrix) || (now !== undefined && SECRET.test(now) && (!old || SECRET.test(old)))) continue
    const value = old?.replaceAll(/\$\{\{\s*github\.workspace\s*\}\}/g, () => env.GITHUB_WORKSPACE ?? '$')
    if (value?.includes('$')) edits.unknown.push(name)
    else edits.variables[name] = value
  }
}

/** The running job, or else the one that uses Passband. */
async function jobIn(text: string, env: Host['env']): Promise<WorkflowJob | undefined> {
  const { load } = await import('js-yaml')
  let workflow: JsonObject
  try {
    workflow = objectOf(load(text) as Json)
  } catch {
    return undefined
  }
  const jobs = objectOf(workflow.jobs ?? workflow)
  const usesPassband = (value: Json): boolean => isObject(value) && /passband/i.test(jsonText(value))
  const job = jobs[env.GITHUB_JOB ?? env.CI_JOB_NAME ?? ''] ?? Object.values(jobs).find(usesPassband)
  if (!isObject(job)) return undefined
  const steps = [job.steps ?? []].flat().filter(isObject)
  const own =
    steps.findLast((step) => usesPassband({ by: step.uses ?? step.run ?? null })) ??
    steps.findLast((step) => jsonText(step.uses ?? '').startsWith('"./'))
  const scripts = [job.before_script, job.script, ...steps.map((step) => step.run)].flat()
  const lines = scripts.filter((script) => typeof script === 'string').flatMap((script) => script.split('\n'))
  const written = (...maps: (Json | undefined)[]): [string, string][] =>
    maps
      .flatMap((map) => Object.entries(objectOf(map)))
      .map(([name, value]) => [name, typeof value === 'string' ? value : jsonText(value)])
  const exported = lines.flatMap((line): [string, string][] => {
    const [, name = '', plain = name] = EXPORTS.exec(line) ?? []
    const literal = new RegExp(String.raw`\b${plain}=["']?([\w./:@-]*)["']?\s*(?:>>.*)?$`).exec(line)?.[1]
    return plain ? [[plain, literal ?? `$(${line.trim()})`]] : []
  })
  const layers = [
    ...written(workflow.env, workflow.variables, job.env, job.variables),
    ...exported,
    ...written(own?.env),
  ]
  return { env: Object.fromEntries(layers), matrix: jsonText(objectOf(job.strategy).matrix ?? null), lines }
}

function objectOf(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {}
}
