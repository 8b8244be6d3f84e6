import path from 'node:path'
import type { ArtifactClient } from '@actions/artifact'
import { messageOf } from '../domain/problem.ts'
import { retrying, TryAgain } from '../domain/retrying.ts'
import { clip } from '../domain/text.ts'
import { oldestFirst } from './oldest-first.ts'
import { ATTEMPTS, backoffMs } from './patient-fetch.ts'

// The artifacts of the current workflow run. They go through the runner's own service, which needs no permission and
// does not count against the API's rate limit.

/** The client repeats a request after a 429 or a 5xx. It gives up on a broken connection and on a 403 from GitHub's proxy. */
const PASSING_FAULT = /Unable to make request|Error from intermediary/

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

/** One line on a failed call, without a full stop. The artifact client adds paragraphs of advice. */
export function artifactFault(error: unknown): string {
  return clip(messageOf(error).replace(/\.?(\n[^]*)?$/, ''), 300)
}

/** Returns the artifact's id, or undefined if the run has one of this name already. */
export async function uploadArtifact({ name, dir, files, retentionDays }: Upload): Promise<number | undefined> {
  const paths = files.map((file) => path.join(dir, file))
  try {
    const { id = 0 } = await patiently((client) => client.uploadArtifact(name, paths, dir, { retentionDays }))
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
    await patiently((client) => client.deleteArtifact(upload.name))
    id = await uploadArtifact(upload)
  }
  if (id !== undefined) return id
  throw new Error(
    'Its name is taken, by an upload that broke off or by another step. Give each use of one suite its own "key"',
  )
}

/** Oldest first. */
export async function listRunArtifacts(): Promise<RunArtifact[]> {
  const { artifacts } = await patiently((client) => client.listArtifacts())
  return artifacts
    .map(({ createdAt, ...artifact }) => ({ ...artifact, created_at: createdAt?.toISOString() ?? null }))
    .toSorted(oldestFirst)
}

export async function downloadRunArtifact({ id, digest }: RunArtifact, dir: string): Promise<void> {
  const { digestMismatch } = await patiently((client) =>
    client.downloadArtifact(id, { path: dir, expectedHash: digest }),
  )
  if (digestMismatch) throw new Error('Its content does not match its digest.')
}

async function patiently<T>(call: (client: ArtifactClient) => Promise<T>): Promise<T> {
  const { default: client } = await import('@actions/artifact')
  return retrying((attempt) =>
    call(client).catch((error: unknown) => {
      throw attempt < ATTEMPTS && PASSING_FAULT.test(messageOf(error)) ? new TryAgain(backoffMs(attempt)) : error
    }),
  )
}
