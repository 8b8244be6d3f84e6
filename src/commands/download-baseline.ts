import path from 'node:path'
import { BASELINE_FILE, readBaseline } from '../baseline/baseline-file.ts'
import type { Baseline } from '../domain/baseline.ts'
import type { GitHub } from '../github/client.ts'
import { downloadFiles, readDownloaded, type StoredArtifact } from '../github/download-files.ts'

/** Under the longest string that Node can hold. */
const MAX_MIB = 500

/** Its commit is the one that GitHub names, whatever the file says. */
export async function downloadBaseline(
  github: GitHub,
  artifact: StoredArtifact & { commit: string },
  scratch: string,
): Promise<Baseline> {
  const dir = path.join(scratch, `baseline-${artifact.id}`)
  await downloadFiles(github, artifact, { names: [BASELINE_FILE], maxMib: MAX_MIB, dir })
  return { ...readDownloaded(readBaseline, path.join(dir, BASELINE_FILE)), commit: artifact.commit }
}
