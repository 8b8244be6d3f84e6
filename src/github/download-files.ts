import { hash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { messageOf, UsageError } from '../domain/problem.ts'
import { type GitHub, statusOf } from './client.ts'

const MIB = 2 ** 20
const MAX_ARCHIVE_MIB = 512

/** What the API says of an artifact. */
export interface StoredArtifact {
  id: number
  size_in_bytes: number
  digest?: string | null
}

/** GitHub answered, and the artifact is of no use. */
export class UnusableArtifact extends Error {
  readonly expired: boolean

  constructor(message: string, expired = false) {
    super(message)
    this.name = 'UnusableArtifact'
    this.expired = expired
  }
}

/** Reads a downloaded file. What would be the user's mistake in a file of their own makes an artifact unusable. */
export function readDownloaded<Value>(read: (file: string) => Value, file: string): Value {
  try {
    return read(file)
  } catch (error) {
    if (!(error instanceof UsageError)) throw error
    throw new UnusableArtifact(error.problems.map(({ message }) => message).join(' '))
  }
}

/**
 * Writes those of the named files that another run's artifact holds. Nothing else is unpacked, and no path comes
 * from the archive: the artifact client would unpack all of it, whatever its size.
 */
export async function downloadFiles(
  github: GitHub,
  artifact: StoredArtifact,
  wanted: { names: string[]; maxMib: number; dir: string },
): Promise<void> {
  const files = await unzip(await downloadArchive(github, artifact), wanted.names, wanted.maxMib)
  fs.mkdirSync(wanted.dir, { recursive: true })
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(path.join(wanted.dir, name), content)
}

async function downloadArchive({ api, repo }: GitHub, artifact: StoredArtifact): Promise<Uint8Array> {
  if (artifact.size_in_bytes > MAX_ARCHIVE_MIB * MIB) {
    throw new UnusableArtifact(`It is larger than ${MAX_ARCHIVE_MIB} MiB.`)
  }
  // Octokit would decode the bytes as text if the blob store named no type.
  const request = { parseSuccessResponseBody: false }
  const { data } = await api.actions
    .downloadArtifact({ ...repo, artifact_id: artifact.id, archive_format: 'zip', request })
    .catch((error: unknown) => {
      const isGone = statusOf(error) === 404 || statusOf(error) === 410
      throw isGone ? new UnusableArtifact('It has expired, or was deleted.', true) : error
    })
  const archive = new Uint8Array(await new Response(data as ReadableStream | null).arrayBuffer())
  if (artifact.digest && artifact.digest.replace(/^sha256:/, '') !== hash('sha256', archive, 'hex')) {
    throw new UnusableArtifact('Its content does not match its digest.')
  }
  return archive
}

async function unzip(archive: Uint8Array, names: string[], maxMib: number): Promise<Record<string, Uint8Array>> {
  const { unzipSync } = await import('fflate')
  const unseen = new Set(names)
  try {
    return unzipSync(archive, {
      filter({ name, size, originalSize }) {
        // An archive can list a name many times. It is unpacked once.
        if (!unseen.delete(name)) return false
        if (Math.max(size, originalSize) > maxMib * MIB) throw new Error(`${name} is larger than ${maxMib} MiB`)
        return true
      },
    })
  } catch (error) {
    throw new UnusableArtifact(`It cannot be unpacked: ${messageOf(error)}.`)
  }
}
