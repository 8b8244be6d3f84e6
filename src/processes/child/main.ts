import { serveCalls } from './serve-calls.ts'

const [role, worldUrl = ''] = process.argv.slice(2)
if (role === 'mcp') (await import('./bridge-mcp.ts')).bridgeMcp(worldUrl)
else if (role === 'vitest')
  await (await import('./run-vitest.ts')).runVitest(process.env.PASSBAND_TESTS!, process.argv.slice(3))
else serveCalls()
