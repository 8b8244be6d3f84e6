import type { Provider } from '../../domain/world.ts'

const TYPES: Record<number, string> = {
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
}

/** An error as the provider would send it, so that its SDK throws the usual class and shows the message. */
export function providerError(provider: Provider, status: number, message: string): Response {
  const type = TYPES[status] ?? (status >= 500 ? 'api_error' : 'invalid_request_error')
  const body =
    provider === 'anthropic'
      ? { type: 'error', error: { type, message } }
      : { error: { message, type, param: null, code: null } }
  return Response.json(body, { status })
}
