import path from 'node:path'
import type { Problem } from '../domain/problem.ts'
import type { Result } from '../domain/result.ts'
import type { Writer } from '../redaction/writer.ts'
import { renderComment } from './comment/comment.ts'
import { embedRuns } from './html/embed-runs.ts'
import { renderPage } from './html/page.tsx'
import { renderJunit } from './junit.ts'
import { unwritable } from '../redaction/unwritable.ts'

/** Writes `result.json` and the reports. Returns a problem for each file that could not be written. */
export async function writeReports(result: Result, out: string, writer: Writer): Promise<Problem[]> {
  const problems = await attempt(path.join(out, 'result.json'), (file) => writer.json(file, result))
  return [...problems, ...(await writeRenderings(result, { out, runs: path.join(out, 'runs.jsonl') }, writer))]
}

/** Writes the reports alone. One that fails does not stop the others, and the file of runs need not exist. */
export async function writeRenderings(
  result: Result,
  { out, runs }: { out: string; runs: string },
  writer: Writer,
): Promise<Problem[]> {
  const renderers = {
    'comment.md': () => renderComment(result),
    'junit.xml': () => renderJunit(result),
    'report.html': async () => renderPage(result, await embedRuns(result, runs)),
  }
  const problems: Problem[] = []
  for (const [name, render] of Object.entries(renderers)) {
    problems.push(...(await attempt(path.join(out, name), async (file) => writer.file(file, await render()))))
  }
  return problems
}

async function attempt(file: string, write: (file: string) => void | Promise<void>): Promise<Problem[]> {
  try {
    await write(file)
    return []
  } catch (error) {
    const remedy = 'Check that its folder is writable and has room, or choose another with `--out`.'
    return [{ ...unwritable(file, error), remedy }]
  }
}
