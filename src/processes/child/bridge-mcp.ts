import { Server, type CallToolResult, type Tool } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { asText, isObject, parseJson, type JsonObject } from '../../domain/json.ts'

/** The simulated tools at this address, as an MCP server on the standard streams. It ends with its input. */
export function bridgeMcp(worldUrl: string): void {
  serveStdio(() => {
    const server = new Server({ name: 'passband', version: '1' }, { capabilities: { tools: {} } })
    server.setRequestHandler('tools/list', async () => ({ tools: await listTools(worldUrl) }))
    server.setRequestHandler('tools/call', ({ params }) => callTool(worldUrl, params.name, params.arguments))
    return server
  })
}

async function listTools(worldUrl: string): Promise<Tool[]> {
  const response = await fetch(`${worldUrl}/tools`)
  if (!response.ok) throw new Error(failureIn(await response.text()))
  const tools = (await response.json()) as { name: string; description?: string; parameters: JsonObject }[]
  return tools.map(({ name, description, parameters }) => ({
    name,
    description,
    inputSchema: { ...parameters, type: 'object' },
  }))
}

async function callTool(worldUrl: string, name: string, args: object = {}): Promise<CallToolResult> {
  const url = `${worldUrl}/tools/${encodeURIComponent(name)}`
  const response = await fetch(url, { method: 'POST', body: JSON.stringify(args) })
  const text = await response.text()
  if (!response.ok) return { isError: true, content: [{ type: 'text', text: failureIn(text) }] }
  const result = parseJson(text)
  // A malformed result is not JSON, and is passed on as it is.
  const content = [{ type: 'text', text: result === undefined ? text : asText(result) } as const]
  return { content, ...(isObject(result) && { structuredContent: result }) }
}

function failureIn(text: string): string {
  const body = parseJson(text)
  return isObject(body) && isObject(body.error) ? asText(body.error.message) : text
}
