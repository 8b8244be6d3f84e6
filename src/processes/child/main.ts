import { serveCalls } from './serve-calls.ts'

const [role, worldUrl = ''] = process.argv.slice(2)
if (role === 'mcp') (await import('./bridge-mcp.ts')).bridgeMcp(worldUrl)
else serveCalls()
