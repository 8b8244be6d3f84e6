import { Octokit } from '@octokit/rest'
import type { Host } from '../domain/host.ts'
import { messageOf } from '../domain/problem.ts'
import { clip } from '../domain/text.ts'
import { patientFetch } from './patient-fetch.ts'

/** The largest page that GitHub serves. */
export const PER_PAGE = 100

/** The REST API of one repository. */
export interface GitHub {
  api: Octokit
  repo: { owner: string; repo: string }
  host: Host
}

export function createGitHub(
  settings: { token: string; apiUrl: string; repo: GitHub['repo']; fetch: typeof fetch },
  host: Host,
): GitHub {
  // Callers report a failed request in their own words; Octokit would print it unmasked.
  const ignore = (): void => {}
  const log = { debug: ignore, info: ignore, warn: ignore, error: ignore }
  const api = new Octokit({
    auth: settings.token || undefined,
    baseUrl: settings.apiUrl,
    userAgent: 'passband',
    log,
    request: { fetch: patientFetch(settings.fetch, host), log },
  })
  return { api, repo: settings.repo, host }
}

/** The status of a failed request. Octokit gives a broken connection 500. */
export function statusOf(error: unknown): number | undefined {
  return error instanceof Error && 'status' in error && typeof error.status === 'number' ? error.status : undefined
}

/** Undefined if GitHub answers 404. */
export async function unlessMissing<T>(request: Promise<T>): Promise<T | undefined> {
  try {
    return await request
  } catch (error) {
    if (statusOf(error) === 404) return undefined
    throw error
  }
}

/** Whether the token lacks a permission. A rate limit is a 403 too. */
export function isForbidden(error: unknown): boolean {
  return statusOf(error) === 403 && !/rate limit/i.test(messageOf(error))
}

/** One line on a failed request. The body of a 5xx can be a whole web page. */
export function faultOf(error: unknown): string {
  const answered = error instanceof Error && 'response' in error && error.response !== undefined
  return clip(`${answered ? `${statusOf(error)} ` : ''}${messageOf(error)}`.replaceAll(/\s+/g, ' ').trim(), 300)
}
