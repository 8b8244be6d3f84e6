import * as z from 'zod'
import type { Json } from '../domain/json.ts'
import type { Hook, TargetSpec } from '../domain/target.ts'
import { TARGETS } from './list.ts'
import {
  argvSchema,
  commandSchema,
  durationSchema,
  onlyKey,
  rateSchema,
  refuse,
  wholeNumber,
  wordSchema,
} from './setting-schemas.ts'

const HOOK_TIMEOUT_MS = 600_000

const interpreter = commandSchema
  .optional()
  .describe(
    "For `python` and pytest: the interpreter, or a list such as `[uv, run, python]`. Default: that of the project's environment, or else `python3`.",
  )

const patterns = z.union([argvSchema, wordSchema.transform((one) => [one])]).optional()

const settings = {
  concurrency: wholeNumber(1, 1024)
    .optional()
    .describe(
      'The most runs at once. Default: 8. For `tests`, the most that one start of the runner gets. Default: 1024.',
    ),
  processes: wholeNumber(1, 1024)
    .optional()
    .describe(
      'For `module` and `python`: runs share this many processes. By default a process makes one run at a time.',
    ),
  timeout: durationSchema
    .optional()
    .describe('The longest that one call may take, loading and queueing aside. Default: `120s`.'),
  retries: wholeNumber(0, 100).optional().describe('How often a transient fault is retried. Default: 3.'),
  rate_limit: rateSchema.optional().describe('The most calls in a period, such as `60/min`. They are spaced evenly.'),
  cwd: z.string().min(1).optional().describe("The working directory of its processes. Default: the suite's folder."),
  env: z.record(z.string(), wordSchema).optional().describe("Variables for its processes, over the job's."),
  interpreter,
  prompt: z
    .string()
    .min(1)
    .optional()
    .describe(
      "A file of text, or of messages in JSON or YAML, whose `{{ name }}` is filled from the case's `input`. A `model` is sent it, and other targets get it as `request.prompt`. `a.txt#2` is the second of several, between lines of `---`.",
    ),
  args: z
    .union([z.array(wordSchema), z.string().transform(wordsOf)])
    .optional()
    .describe("For `tests`: the runner's arguments, such as `[tests/evals, -m, llm]`."),
  invariants: patterns.describe(
    'For `tests` and JUnit files: the tests that must pass in every run. Each is a marker, a slice or an id, with `*` for any text.',
  ),
  exclude: patterns.describe('For `tests` and JUnit files: the tests that are no cases, named as in `invariants`.'),
}

/** A line of arguments, in which quotes keep words together. */
function wordsOf(line: string): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []
  return words.map((word) => word.replaceAll(/"([^"]*)"|'([^']*)'/g, '$1$2'))
}

function refuseStrayInterpreter(value: { interpreter?: unknown }, kind: string, context: z.RefinementCtx): void {
  if (value.interpreter === undefined || kind === 'python' || context.issues.length > 0) return
  refuse(context, '`interpreter` applies only to `python`.', 'Remove it.', ['interpreter'])
}

export const targetSchema: z.ZodType<TargetSpec> = z
  .strictObject({ ...Object.fromEntries(TARGETS.map(({ name, options }) => [name, options.optional()])), ...settings })
  .transform((written, context): TargetSpec => {
    const kinds = TARGETS.map(({ name }) => name)
    const kind = onlyKey(written, kinds, '`target`', context)
    refuseStrayInterpreter(written, 'tests' in written && written.tests === 'pytest' ? 'python' : kind, context)
    if (written.args && kind !== 'tests' && context.issues.length === 0)
      refuse(context, '`args` applies only to `tests`.', 'Remove it.', ['args'])
    if (written.processes && kind !== 'module' && kind !== 'python' && context.issues.length === 0)
      refuse(context, '`processes` applies only to `module` and `python`.', 'Remove it.', ['processes'])
    return {
      kind,
      options: (written as Record<string, Json>)[kinds.includes(kind) ? kind : ''] ?? null,
      concurrency: written.concurrency ?? (kind === 'tests' ? 1024 : 8),
      timeoutMs: written.timeout ?? 120_000,
      retries: written.retries ?? 3,
      rateLimit: written.rate_limit,
      cwd: written.cwd,
      env: written.env ?? {},
      interpreter: written.interpreter,
      ...(written.processes && { processes: written.processes }),
      ...(written.prompt && { prompt: written.prompt }),
      ...(written.args && { args: written.args }),
      ...(written.invariants && { invariants: written.invariants }),
      ...(written.exclude && { exclude: written.exclude }),
    }
  })
  .describe('What answers the requests: one of the kinds, with its settings.')

const hookOptions = z.strictObject({
  command: commandSchema.optional().describe('A line for the shell, or a program with its arguments.'),
  module: z.string().min(1).optional().describe('A JavaScript or TypeScript function, as `file#name`.'),
  python: z.string().min(1).optional().describe('A Python function, as `file#name`.'),
  interpreter,
  timeout: durationSchema.optional().describe('The longest that it may take. Default: `10m`.'),
  parallel: z.boolean().optional().describe("For a case's hook: its run may overlap with others. Default: `false`."),
})

const hookSchema = z.union([commandSchema, hookOptions]).transform((written, context): Hook => {
  if (typeof written === 'string' || Array.isArray(written)) return { command: written, timeoutMs: HOOK_TIMEOUT_MS }
  const { timeout = HOOK_TIMEOUT_MS, ...hook } = written
  refuseStrayInterpreter(hook, onlyKey(hook, ['command', 'module', 'python'], 'A hook', context), context)
  return { ...hook, timeoutMs: timeout }
})

export const hooksShape = {
  setup: hookSchema
    .optional()
    .describe("A command or a function that runs first: the suite's once a job, a case's before each of its runs."),
  teardown: hookSchema.optional().describe('As `setup`, but afterwards, and whatever happened.'),
}
