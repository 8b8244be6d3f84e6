import * as z from 'zod'
import { UsageError } from '../../domain/problem.ts'
import { pathText } from '../../expressions/syntax.ts'
import { isFile } from '../../files/is-file.ts'
import { readData } from '../../files/read-data.ts'
import { yamlText } from '../../files/yaml-text.ts'
import { issuesOf } from '../../files/zod-issues.ts'
import { type GoldenStep, stepSchema } from './steps.ts'

/** By case. */
export type GoldenTraces = Map<string, GoldenStep[]>

const fileSchema = z.record(z.string(), z.array(stepSchema))

/** A file that is not there yet has no traces. Throws a `UsageError` for one that is damaged. */
export async function readGoldenFile(file: string): Promise<GoldenTraces> {
  const parsed = issuesOf(fileSchema, (isFile(file) ? await readData(file) : undefined) ?? {})
  if ('value' in parsed) return new Map(Object.entries(parsed.value))
  throw new UsageError(
    parsed.issues.map(({ path, message }) => ({
      place: { file },
      message: `${path.length > 0 ? `In ${pathText(path)}: ` : ''}${message}`,
      remedy: 'The file gives each case a list of {tool, args}. Correct it, or delete it and run `passband golden`.',
    })),
  )
}

export function goldenText(traces: GoldenTraces): string {
  const sorted = [...traces].toSorted(([a], [b]) => (a < b ? -1 : 1))
  return `# Golden traces. To update them: passband golden\n${yamlText(Object.fromEntries(sorted))}`
}
