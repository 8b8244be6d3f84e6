import { asText, jsonText, parseJson } from '../../domain/json.ts'
import { ToolError } from '../tools/tool-error.ts'
import { runOfCall, type Caller } from './caller.ts'
import { refusal, type Visit } from './loopback-server.ts'

/** `POST /tools/NAME`, with the arguments as its body. */
export async function serveTool(name: string, visit: Visit, caller: Caller): Promise<Response> {
  const world = runOfCall(caller, name)
  if (typeof world === 'string') return refusal(400, 'no_run', world)
  const text = Buffer.from(visit.bytes).toString()
  // A body that is not JSON is still a call that was made, and enters the trace as text.
  const args = text.trim() === '' ? {} : (parseJson(text) ?? text)
  try {
    const { result, malformed } = await world.tools.call(name, args, true)
    const body = malformed ? asText(result) : jsonText(result)
    return new Response(body, { headers: { 'content-type': 'application/json' } })
  } catch (error) {
    if (!(error instanceof ToolError)) throw error
    return refusal(error.status, error.code, error.message)
  }
}
