const STATUSES = {
  unknown_tool: 404,
  invalid_arguments: 400,
  precondition: 409,
  not_recorded: 424,
  rate_limit: 429,
  error: 500,
  timeout: 504,
} as const

export type ToolErrorCode = keyof typeof STATUSES

export const TOOL_ERROR_CODES = Object.keys(STATUSES) as ToolErrorCode[]

/** A simulated call that failed. It has the `status` that a real service would give, for the application's retries. */
export class ToolError extends Error {
  readonly code: ToolErrorCode
  readonly status: number

  constructor(code: ToolErrorCode, message: string) {
    super(message)
    this.name = 'ToolError'
    this.code = code
    this.status = STATUSES[code]
  }
}
