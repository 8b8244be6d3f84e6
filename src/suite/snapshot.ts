import { type Json, jsonCopy } from '../domain/json.ts'
import type { Suite } from '../domain/suite.ts'
import { takeSnapshot } from './changes/take-snapshot.ts'

/** What a baseline keeps of its suite, so that a later change to it can be told. It holds no input and no secret. */
export function snapshotOf(suite: Suite): Json {
  return jsonCopy(takeSnapshot(suite))
}
