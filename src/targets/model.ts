import path from 'node:path'
import * as z from 'zod'
import { nearest } from '../domain/nearest.ts'
import type { Issue } from '../domain/problem.ts'
import { code, listNames } from '../domain/text.ts'
import { templateIssues } from '../expressions/template.ts'
import { inspectFile, statsOf } from './inspect-file.ts'
import { REQUEST_NAMES } from './request-scope.ts'
import { wholeNumber } from './setting-schemas.ts'
import { defineTarget, type SuiteView } from './target.ts'

const options = z
  .strictObject({
    name: z.string().min(1).describe('An entry of `models`.'),
    system: z.string().min(1).optional().describe('The file of the system prompt, or the prompt itself.'),
    user: z.string().optional().describe('A template for the user message. Default: the input, as text or as JSON.'),
    max_steps: wholeNumber(1, 1000)
      .optional()
      .describe('The most model calls in one turn of the tool loop. Default: 20.'),
  })
  .describe("A model with a prompt and the case's tools: no application code.")

/** A word with no spaces, or a line that ends as a file's name does, must be a file: a typo may not become the prompt. */
function isPromptFile(system: string, dir: string): boolean {
  return /^\S+$|^[^\n]*\.(txt|md|prompt|j2|jinja)$/.test(system) || statsOf(path.resolve(dir, system)) !== undefined
}

function nameIssues(name: string, { models }: SuiteView): Issue[] {
  const known = Object.keys(models)
  if (known.includes(name)) {
    if (models[name]!.provider !== 'local') return []
    return [{ path: ['name'], message: `${code(name)} gives embeddings only.`, remedy: 'Name a chat model.' }]
  }
  const near = nearest(name, known)
  const add = `Add it: models: { ${name}: { provider: openai, model: … } }`
  const remedy = near ? `Did you mean ${code(near)}?` : known.length > 0 ? `There is ${listNames(known)}. ${add}` : add
  return [{ path: ['name'], message: `${code(name)} is not in \`models\`.`, remedy }]
}

export const modelTarget = defineTarget({
  name: 'model',
  options,
  inspect({ name, system, user }, suite) {
    const prompt = system && isPromptFile(system, suite.dir) ? inspectFile(system, suite.dir, ['system']) : undefined
    const templates = templateIssues({ user: user ?? '' }, REQUEST_NAMES)
    return {
      issues: [...nameIssues(name, suite), ...(prompt?.issues ?? []), ...templates],
      files: prompt?.files,
      models: [name],
    }
  },
  async open(written, context) {
    const { openModel } = await import('./model/open-model.ts')
    const { system = '' } = written
    const promptFile =
      system && isPromptFile(system, context.suite.dir) ? path.resolve(context.suite.dir, system) : undefined
    return openModel({ ...written, promptFile }, context)
  },
})
