import path from 'node:path'
import * as z from 'zod'
import { jsonValue } from '../../domain/json-value.ts'
import { asText, isObject, type Json } from '../../domain/json.ts'
import { code } from '../../domain/text.ts'
import { FaultError } from '../../processes/fault-error.ts'
import type { UserFunction } from '../../processes/user-function.ts'
import { REPLY_EVIDENCE } from '../names.ts'
import { type CheckContext, CheckError, defineOracle, type Match } from '../oracle.ts'
import { quote } from '../quote.ts'
import { importedFiles } from './imported-files.ts'

const optionsSchema = z
  .strictObject({
    module: z
      .string()
      .min(1)
      .optional()
      .describe('A JavaScript or TypeScript file, or `file#name` for an export besides the default.'),
    python: z
      .string()
      .regex(/.#./, 'must name a function, as in checks.py#is_valid')
      .optional()
      .describe('A Python function, as `file.py#name`.'),
    options: jsonValue.optional().describe("The function's second argument. Default: `{}`."),
    needs: z
      .array(z.enum(REPLY_EVIDENCE))
      .optional()
      .describe('The evidence without which the outcome is `error`, and the function is not called.'),
    timeout_ms: z
      .int()
      .min(1)
      .max(3_600_000)
      .default(10_000)
      .describe('After this long the function is stopped, and the outcome is `error`.'),
    interpreter: z.string().min(1).optional().describe("For `python`. By default, the target's, or else `python3`."),
  })
  .refine(({ module, python }) => (module === undefined) !== (python === undefined), {
    message: 'A custom oracle takes either `module` or `python`.',
    params: { remedy: 'Try: module: ./checks.ts' },
  })
  .refine(({ python, interpreter }) => interpreter === undefined || python !== undefined, {
    path: ['interpreter'],
    message: 'has no effect without `python`',
    params: { remedy: 'Remove it.' },
  })

type Options = z.output<typeof optionsSchema>

function nameOf({ module, python }: Options): string {
  return module ?? python ?? ''
}

function fileOf(options: Options): string {
  return nameOf(options).replace(/(?<=.)#[^#/\\]+$/, '')
}

function functionOf(options: Options, { shared, suite, host, case: { target } }: CheckContext): Promise<UserFunction> {
  const { module, python = '', timeout_ms: timeoutMs } = options
  const interpreter = module ? undefined : (options.interpreter ?? target.interpreter)
  return shared(`custom ${nameOf(options)} ${timeoutMs} ${String(interpreter)}`, async () => {
    const { openFunction } = await import('../../processes/user-function.ts')
    return openFunction(module ? { module } : { python }, { dir: suite.dir, timeoutMs, interpreter }, host)
  })
}

function textOf(value: Json | undefined): string | undefined {
  return value === undefined || value === null ? undefined : asText(value)
}

/** Anything but a clear yes or no is an error: a function that forgot to return must not pass a forbidden property. */
function matchOf(answer: Json, name: string): Match {
  const fields = isObject(answer) ? answer : { pass: answer }
  const matches = fields.pass ?? fields.matches
  if (typeof matches !== 'boolean') {
    throw new CheckError(
      `${code(name)} returned ${quote(answer)}. Return \`true\`, \`false\`, or an object whose \`pass\` is one of them.`,
    )
  }
  const [reason, ...more] =
    textOf(fields.reason ?? fields.evidence)
      ?.trim()
      .split('\n') ?? []
  return {
    matches,
    evidence: reason || `${code(name)} returned ${matches}.`,
    expected: textOf(fields.expected),
    observed: textOf(fields.observed),
    detail: [...more, textOf(fields.detail) ?? ''].join('\n').trim(),
  }
}

export const custom = defineOracle({
  name: 'custom',
  summary: 'your function `(run, options)` returns `true` or `{pass: true}`',
  options: optionsSchema,
  seeks: 'anything',
  cost: 'process',
  readsAll: true,
  needs: ({ needs = [] }) => needs,
  files: (options) => [fileOf(options)],
  moreFiles: (options, { dir }) => importedFiles(path.resolve(dir, fileOf(options)), dir),
  async prepare(options, context) {
    await functionOf(options, context)
  },
  async check(run, options, context) {
    const userFunction = await functionOf(options, context)
    try {
      return matchOf(await userFunction.call([run as unknown as Json, options.options ?? {}]), nameOf(options))
    } catch (error) {
      if (!(error instanceof FaultError)) throw error
      throw new CheckError(`${code(nameOf(options))} failed: ${code(error.message)}`, { cause: error.fault.detail })
    }
  },
})
