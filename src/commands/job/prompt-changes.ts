import { groupBy } from '../../domain/group-by.ts'
import type { Prompt } from '../../domain/reply.ts'
import type { PromptChange } from '../../domain/result.ts'
import type { StoredRun } from '../../domain/stored-run.ts'
import { clip } from '../../domain/text.ts'
import type { Sampled } from './sample-job.ts'
import type { Work } from './work.ts'

const RUNS_READ = 2
const MOST_CHANGES = 5
const MOST_LINES = 20
const LINE_CHARS = 400

/**
 * How the system prompts and the tools' descriptions differ from the base's. A line counts if it is in every run of one
 * side and in none of the other, so what varies with the route or the retrieved text is left out. Undefined if the
 * base's prompts are not known.
 */
export async function promptChanges(
  { remembering: { journal } }: Work,
  { tallies, reference }: Sampled,
): Promise<PromptChange[] | undefined> {
  const found: Omit<PromptChange, 'cases'>[] = []
  let isKnown = false
  for (const { case: testCase, runs } of tallies) {
    const own = runs.filter(({ fingerprint, error }) => fingerprint?.prompt && !error).slice(0, RUNS_READ)
    if (own.length === 0) continue
    const after = promptsOf(own.flatMap(({ id }) => (journal.get(id) ? journal.read(journal.get(id)!) : [])))
    const before = promptsOf(await reference.newestRuns(testCase, RUNS_READ))
    if (before.length === 0 || after.length === 0) continue
    isKnown = true
    for (const tool of new Set([...before, ...after].flat().map((prompt) => prompt.tool))) {
      const [removed, added] = [onlyIn(before, after, tool), onlyIn(after, before, tool)]
      if (removed.length + added.length > 0) found.push({ tool, removed, added })
    }
  }
  const changes = Array.from(groupBy(found, (change) => JSON.stringify(change)).values(), (same) => ({
    ...same[0],
    cases: same.length,
  }))
  return isKnown ? changes.toSorted((a, b) => b.cases - a.cases).slice(0, MOST_CHANGES) : undefined
}

function promptsOf(stored: StoredRun[]): Prompt[][] {
  return stored.flatMap(({ run }) => (run.prompts && !run.error ? [run.prompts] : []))
}

function onlyIn(side: Prompt[][], other: Prompt[][], tool: string | undefined): string[] {
  const linesOf = (prompts: Prompt[]): Set<string> =>
    new Set(prompts.flatMap((prompt) => (prompt.tool === tool ? prompt.text.split(/\r?\n/) : [])))
  const [first, ...rest] = side.map(linesOf)
  const elsewhere = linesOf(other.flat())
  return [...first!]
    .filter((line) => line.trim() !== '' && !elsewhere.has(line) && rest.every((lines) => lines.has(line)))
    .slice(0, MOST_LINES)
    .map((line) => clip(line, LINE_CHARS))
}
