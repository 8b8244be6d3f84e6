import { resolve } from 'node:path'
import type { Case } from '../../domain/case.ts'
import { hashOf } from '../../domain/hash.ts'
import type { Environment } from '../../domain/request.ts'
import type { GatewaySpec } from '../../domain/world.ts'
import { recordingDigests } from '../../world/replay/recording-digests.ts'
import type { CaseWorld } from './case-world.ts'
import { digestsOf, type Loading, once } from './loading.ts'

interface Given extends Pick<Case, 'id' | 'input' | 'turns' | 'context'> {
  inputFiles: string[]
  world: CaseWorld
}

/** Covers all that the target is given. What a case lacks is left out, so that a new key changes no stored hash. */
export function caseHash({ id, input, turns, context, inputFiles, world }: Given, loading: Loading): string {
  return hashOf({
    input,
    turns,
    context: context?.length ? context : undefined,
    tools: world.toolIdentity,
    input_files: inputFiles.length > 0 ? digestsOf(inputFiles, loading) : undefined,
    script: world.gateway?.script?.map(stepIdentity),
    replayed: replayedDigest(id, world.environment, loading),
  })
}

function stepIdentity(step: NonNullable<GatewaySpec['script']>[number]): object {
  if (typeof step === 'string') return { text: step }
  return { ...step, times: step.times === 1 ? undefined : step.times, truncated: step.truncated || undefined }
}

/**
 * Replayed runs are copies, not samples. Held against those of another recording, or against live ones, a difference
 * that is chance would look certain.
 */
function replayedDigest(id: string, { mode, recording }: Environment, loading: Loading): string | undefined {
  if (mode !== 'replay' || recording === undefined) return undefined
  const file = resolve(loading.view.dir, recording)
  return once(loading, ['recording', file], () => recordingDigests(file)).get(id) ?? 'none'
}
