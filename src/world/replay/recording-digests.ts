import { hashOf } from '../../domain/hash.ts'
import { UsageError } from '../../domain/problem.ts'
import { readRecording } from './recording.ts'

/** A digest of each case's recorded runs. A missing or damaged file has none: the job that replays it refuses it. */
export function recordingDigests(file: string): Map<string, string> {
  try {
    return new Map([...(readRecording(file) ?? [])].map(([id, { runs }]) => [id, hashOf(runs)]))
  } catch (error) {
    if (error instanceof UsageError) return new Map()
    throw error
  }
}
