import path from 'node:path'
import { code, plural } from '../../domain/text.ts'
import { type CheckContext, CheckError, defineOracle } from '../oracle.ts'
import { type GoldenTraces, readGoldenFile } from './golden-file.ts'
import { goldenOptions, normalised, type GoldenStep, stepsOf } from './steps.ts'
import { sameSteps, traceDiff } from './trace-diff.ts'

function slotOf(file: string, context: CheckContext): { reading?: Promise<GoldenTraces>; traces?: GoldenTraces } {
  return context.shared(`golden_trace ${file}`, () => ({}))
}

function routeOf(steps: GoldenStep[]): string {
  return steps.map(({ tool }) => tool).join(' → ') || 'no tool calls'
}

export const goldenTrace = defineOracle({
  name: 'golden_trace',
  summary: 'the calls, once normalised, are those that the file holds for the case',
  options: goldenOptions,
  effects: {
    args: 'checked_or_all',
    mask: 'allowed',
    mask_values: 'allowed',
    ignore: 'allowed',
    any_order: 'loosening_flag',
  },
  seeks: 'answer',
  layer: 'routing',
  needs: ['tool_calls'],
  wholeRun: true,
  files: ({ file }) => [file],
  writtenBy: 'passband golden',
  names: ({ args, ignore, any_order }) => ({
    tools: [...ignore, ...any_order, ...(Array.isArray(args) ? [] : Object.keys(args ?? {}))],
    arguments: Object.values(args ?? {}).flat(),
  }),
  async prepare({ file }, context) {
    const store = slotOf(file, context)
    store.traces = await (store.reading ??= readGoldenFile(path.resolve(context.suite.dir, file)))
  },
  check({ tool_calls: calls = [] }, options, context) {
    const { id } = context.case
    const update = code(`passband golden --case ${/^[\w./:-]+$/.test(id) ? id : JSON.stringify(id)}`)
    const stored = slotOf(options.file, context).traces?.get(id)
    if (!stored)
      throw new CheckError(`${code(options.file)} has no golden trace for this case. Record one with ${update}.`)
    const golden = normalised(stored, options)
    const steps = stepsOf(calls, options)
    const matches = sameSteps(golden, steps)
    return {
      matches,
      explain() {
        if (matches)
          return {
            evidence: `The trace is the one in ${code(options.file)}.`,
            expected: 'another trace',
            observed: routeOf(steps),
          }
        const lines = traceDiff(golden, steps)
        const count = (mark: string): number => lines.filter((line) => line.startsWith(mark)).length
        const differ = routeOf(golden) !== routeOf(steps)
        const first = (mark: string): string | undefined => lines.find((line) => line.startsWith(mark))?.slice(2)
        return {
          evidence: `The trace differs from ${code(options.file)}: ${plural(count('-'), 'call')} gone, ${count('+')} new. If that is intended, run ${update}.`,
          expected: differ ? routeOf(golden) : first('-'),
          observed: differ ? routeOf(steps) : first('+'),
          detail: lines.join('\n'),
        }
      },
    }
  },
})
