import { createMcpHandler, Server, type CallToolResult } from '@modelcontextprotocol/server'
import { asText, isObject, type Json } from '../../domain/json.ts'
import { ToolError } from '../tools/tool-error.ts'
import { runOfCall, toolsOf, type Caller } from './caller.ts'
import type { Visit } from './loopback-server.ts'

/** The tools as an MCP server over Streamable HTTP. It keeps no session, so one client can outlive many runs. */
export function serveMcp({ method, headers, bytes, signal }: Visit, caller: Caller): Promise<Response> {
  const request = new Request('http://127.0.0.1/mcp', {
    method,
    headers,
    signal,
    body: method === 'POST' ? bytes : undefined,
  })
  return createMcpHandler(() => serverFor(caller)).fetch(request)
}

/** The low-level server, since the other rejects an unknown tool or bad arguments before they can enter the trace. */
function serverFor(caller: Caller): Server {
  const server = new Server({ name: 'passband', version: '1' }, { capabilities: { tools: {} } })
  server.setRequestHandler('tools/list', () => ({
    tools: toolsOf(caller).map(({ name, description, parameters }) => ({
      name,
      description,
      inputSchema: { ...parameters, type: 'object' as const },
    })),
  }))
  server.setRequestHandler('tools/call', ({ params }) => call(caller, params.name, params.arguments as Json))
  return server
}

async function call(caller: Caller, name: string, args: Json | undefined): Promise<CallToolResult> {
  const failed = (text: string): CallToolResult => ({ isError: true, content: [{ type: 'text', text }] })
  const world = runOfCall(caller, name)
  if (typeof world === 'string') return failed(world)
  try {
    const { result } = await world.tools.call(name, args, true)
    return { content: [{ type: 'text', text: asText(result) }], ...(isObject(result) && { structuredContent: result }) }
  } catch (error) {
    if (error instanceof ToolError) return failed(error.message)
    throw error
  }
}
