import path from 'node:path'
import type { ArtifactClient } from '@actions/artifact'
import { messageOf } from '../domain/problem.ts'
import { clip } from '../domain/text.ts'

// The artifacts of the current workflow run. They go through the runner's own service, which needs no permission and
// does not count against the API's rate limit.

export interface RunArtifact {
  id: number
  name: string
  digest?: string
}

export interface Upload {
  name: string
  dir: string
  /** Relative to `dir`. */
  files: string[]
  retentionDays?: number
}

/** The artifact client refuses GitHub Enterprise Server, which it tells by the host's name. */
export function hasArtifacts(serverUrl: string): boolean {
  return /^github\.com$|\.ghe\.com$|\.localhost$/.test(new URL(serverUrl).hostname)
}

/** One line on a failed call. The artifact client adds paragraphs of advice. */
export function artifactFault(error: unknown): string {
  return clip(messageOf(error).split('\n', 1)[0] ?? '', 300)
}

/** Returns the artifact's id, or undefined if the run has one of this name already. */
export async function uploadArtifact({ name, dir, files, retentionDays }: Upload): Promise<number | undefined> {
  const paths = files.map((file) => path.join(dir, file))
  try {
    const { id = 0 } = await (await client()).uploadArtifact(name, paths, dir, { retentionDays })
    return id
  } catch (error) {
    if (messageOf(error).includes('(409)')) return undefined
    throw error
  }
}

/** Like `uploadArtifact`, but a later attempt takes the place of what an earlier one left. */
export async function storeArtifact(upload: Upload, attempt: number): Promise<number> {
  let id = await uploadArtifact(upload)
  if (id === undefined && attempt > 1) {
    await (await client()).deleteArtifact(upload.name)
    id = await uploadArtifact(upload)
  }
  if (id !== undefined) return id
  throw new Error('Another step of this run used the name. Give each use of one suite its own "key".')
}

/** Oldest first. */
export async function listRunArtifacts(): Promise<RunArtifact[]> {
  const { artifacts } = await (await client()).listArtifacts()
  return artifacts.toSorted((a, b) => a.id - b.id)
}

export async function downloadRunArtifact({ id, digest }: RunArtifact, dir: string): Promise<void> {
  const { digestMismatch } = await (await client()).downloadArtifact(id, { path: dir, expectedHash: digest })
  if (digestMismatch) throw new Error('Its content does not match its digest.')
}

async function client(): Promise<ArtifactClient> {
  return (await import('@actions/artifact')).default
}
