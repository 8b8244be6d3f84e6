import fs from 'node:fs'
import path from 'node:path'
import * as z from 'zod'
import { BASELINE_FILE } from '../../baseline/baseline-file.ts'
import { CHANGE_RUNS_FILE } from '../../baseline/run-store.ts'
import { parseJson } from '../../domain/json.ts'
import type { Problem } from '../../domain/problem.ts'
import { relativePath } from '../../domain/relative-path.ts'
import { evidenceName } from '../../github/artifact-names.ts'
import { downloadFiles, readDownloaded, type StoredArtifact, UnusableArtifact } from '../../github/download-files.ts'
import { storeArtifact } from '../../github/run-artifacts.ts'
import { createWriter } from '../../redaction/writer.ts'
import { readResult } from '../../report/read-result.ts'
import { COMMENT_POLICIES, type Inputs } from '../inputs.ts'
import type { Step } from '../step.ts'
import { BASELINE_RUNS_FILE } from '../stored-runs.ts'
import { runUrl } from '../trigger.ts'
import { type Ending, verdictOf } from './ending.ts'
import { RESULT_FILE } from './outputs.ts'

const STEP_FILE = 'step.json'
const STORED_APART = [BASELINE_FILE, BASELINE_RUNS_FILE, CHANGE_RUNS_FILE]
/** Artifacts count against a private repository's storage, and few people open the evidence of a pass. */
const DAYS_KEPT = { pass: 3, block: 7, error: 7 }
const MAX_RELAYED_MIB = 128

/** What `mode: comment` needs beside the result. Files are named from the repository's root. */
const stepSchema = z.object({
  pull_number: z.int().optional(),
  comment: z.enum(COMMENT_POLICIES).default('always'),
  problems: z
    .array(
      z.object({
        place: z.object({ file: z.string(), line: z.int().optional(), column: z.int().optional() }).optional(),
        message: z.string(),
        remedy: z.string(),
      }),
    )
    .optional(),
})

/** Returns the address that it is downloaded from. */
export async function storeEvidence(step: Step, ending: Ending): Promise<string> {
  const { trigger, out } = step
  const problems =
    'problems' in ending ? withFiles(ending.problems, (file) => relativePath(step.root, file)) : undefined
  createWriter(step.log.redactor()).json(path.join(out, STEP_FILE), {
    pull_number: trigger.proposal?.pullNumber,
    comment: step.inputs.comment,
    problems,
  } satisfies z.infer<typeof stepSchema>)
  const files = fs.readdirSync(out).filter((name) => !STORED_APART.includes(name) && !name.startsWith('.'))
  const name = evidenceName(step.gate, trigger.runAttempt)
  const upload = { name, dir: out, files, retentionDays: step.inputs.retentionDays ?? DAYS_KEPT[verdictOf(ending)] }
  return `${runUrl(trigger, trigger.runId)}/artifacts/${await storeArtifact(upload, trigger.runAttempt)}`
}

/** A fork can put anything into its artifact. Only data is taken from it, never its rendered reports. */
export async function readEvidence(
  step: Step,
  artifact: StoredArtifact,
): Promise<{ ending: Ending; pullNumberHint?: number; comment: Inputs['comment'] }> {
  const dir = path.join(step.scratch, 'evidence')
  await downloadFiles(step.github, artifact, { names: [RESULT_FILE, STEP_FILE], maxMib: MAX_RELAYED_MIB, dir })
  const stepFile = path.join(dir, STEP_FILE)
  const { data } = stepSchema.safeParse(fs.existsSync(stepFile) && parseJson(fs.readFileSync(stepFile, 'utf8')))
  if (!data) throw new UnusableArtifact(`It holds no sound ${STEP_FILE}.`)
  const ending = data.problems
    ? { problems: withFiles(data.problems, (file) => path.join(step.root, file)) }
    : { result: readDownloaded(readResult, path.join(dir, RESULT_FILE)) }
  return { ending, pullNumberHint: data.pull_number, comment: data.comment }
}

function withFiles(problems: Problem[], rename: (file: string) => string): Problem[] {
  return problems.map(({ place, ...problem }) => ({
    ...problem,
    place: place && { ...place, file: rename(place.file) },
  }))
}
