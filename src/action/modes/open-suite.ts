import fs from 'node:fs'
import { UsageError } from '../../domain/problem.ts'
import type { Suite } from '../../domain/suite.ts'
import { code } from '../../domain/text.ts'
import { loadSuite } from '../../suite/load-suite.ts'
import type { Step } from '../step.ts'

export async function openSuite({ suiteFile, root, inputs, host, log }: Step): Promise<Suite> {
  if (!fs.existsSync(suiteFile)) {
    throw new UsageError({
      message: `There is no suite ${code(inputs.config)} in the working directory ${code(inputs.workingDirectory)}.`,
      remedy: `Check the repository out before this step, and look at the inputs ${code('config')} and ${code('working-directory')}.`,
    })
  }
  // In a checkout without git, the loader takes this folder for the repository's root.
  const suite = await loadSuite(suiteFile, { ...host, cwd: root })
  await log.learn(suite)
  return suite
}
