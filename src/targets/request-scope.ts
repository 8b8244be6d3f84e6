import type { Json } from '../domain/json.ts'
import type { Request } from '../domain/request.ts'
import { ExpressionError } from '../expressions/expression-error.ts'
import { fillTemplates } from '../expressions/template.ts'
import { FaultError } from '../processes/fault-error.ts'

/** What a target's templates can read. */
export const REQUEST_NAMES = [
  'request',
  'case_id',
  'run',
  'seed',
  'input',
  'environment',
  'context',
  'turn',
  'session',
  'messages',
  'message',
]

/** Every name has a value, so that one template serves both conversations and single requests. */
export function requestScope(request: Request): object {
  const message = request.messages?.at(-1)?.content ?? request.input
  const messages = [{ role: 'user', content: message }]
  return { context: [], turn: 1, messages, ...request, session: request.session ?? null, message, request }
}

/** Fills in the option `key`. A field that the data lacks is a crash, which shows `data`. */
export function fillOption(key: string, template: Json, scope: object, data?: string): Json {
  try {
    return fillTemplates(template, scope)
  } catch (error) {
    if (!(error instanceof ExpressionError)) throw error
    throw new FaultError(`In the target's \`${key}\`, ${error.message}`, { detail: data })
  }
}
