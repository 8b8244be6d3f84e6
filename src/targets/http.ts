import path from 'node:path'
import type { JsonObject } from '../domain/json.ts'
import type { Issue } from '../domain/problem.ts'
import { code } from '../domain/text.ts'
import { templateIssues } from '../expressions/template.ts'
import { httpOptions, RESPONSE_NAMES, type HttpOptions } from './http/options.ts'
import { filesInCommand } from './inspect-file.ts'
import { REQUEST_NAMES } from './request-scope.ts'
import { defineTarget } from './target.ts'

export const httpTarget = defineTarget({
  name: 'http',
  options: httpOptions,
  inspect: (options, { dir }, { cwd = '' }) => ({
    issues: [...urlIssues(options.url), ...headerIssues(options), ...idleKeys(options), ...templatesIssues(options)],
    files: (options.start && filesInCommand(options.start, path.resolve(dir, cwd))) || [],
  }),
  open: async (options, context) => (await import('./http/open-http.ts')).openHttp(options, context),
})

function urlIssues(url: string): Issue[] {
  // A variable that is not set is reported as such, and only for the cases that run.
  if (url === '' || url.includes('${') || url.startsWith('{{')) return []
  if (/^https?:\/\//i.test(url) && (url.includes('{{') || URL.canParse(url))) return []
  return [{ path: ['url'], message: '`url` is not an HTTP address.', remedy: 'Try: url: http://127.0.0.1:8000/chat' }]
}

function headerIssues({ headers = {} }: HttpOptions): Issue[] {
  return Object.keys(headers)
    .filter((name) => !/^[\w!#$%&'*+.^`|~-]+$/.test(name))
    .map((name) => ({
      path: ['headers', name],
      message: `${code(name)} cannot name a header.`,
      remedy: 'Use letters, digits and `-`.',
    }))
}

function idleKeys({ method, body, session, start, ready, ready_timeout: readyTimeout }: HttpOptions): Issue[] {
  const issues: Issue[] = []
  if (method === 'GET' && body !== undefined) {
    issues.push({
      path: ['body'],
      message: 'A `GET` has no body.',
      remedy: 'Put the templates in `url`, or remove `method`.',
    })
  }
  if (session?.body !== undefined && session.url === undefined) {
    issues.push({ path: ['session', 'body'], message: 'This body is sent nowhere.', remedy: 'Add `url` beside it.' })
  }
  if (readyTimeout !== undefined && !start && !ready) {
    issues.push({
      path: ['ready_timeout'],
      message: 'There is nothing to wait for.',
      remedy: 'Add `start` or `ready`.',
    })
  }
  return issues
}

function templatesIssues({ url, headers, body, reply, session, chunk_text: chunkText }: HttpOptions): Issue[] {
  const sent = { url, headers, body, session: { url: session?.url, body: session?.body } }
  const read = { reply, session: { id: session?.id } }
  return [
    ...templateIssues(sent as JsonObject, REQUEST_NAMES),
    ...templateIssues(read as JsonObject, [...RESPONSE_NAMES, ...REQUEST_NAMES]),
    ...templateIssues({ chunk_text: chunkText ?? '' }, ['chunk', 'event']),
    ...constantIssues({ reply, chunk_text: chunkText }),
    ...constantIssues({ id: session?.id }, ['session']),
    ...constantIssues({ output: typeof reply === 'object' ? reply.output : undefined }, ['reply']),
  ]
}

/** Without braces, `body.answer` would be every run's output. */
function constantIssues(options: Record<string, unknown>, at: string[] = []): Issue[] {
  return Object.entries(options)
    .filter(([, value]) => typeof value === 'string' && !value.includes('{{'))
    .map(([key, value]) => ({
      path: [...at, key],
      message: `${code(key)} reads nothing from the response.`,
      remedy: `Put the expression in braces. Try: ${key}: "{{ ${String(value)} }}"`,
    }))
}
