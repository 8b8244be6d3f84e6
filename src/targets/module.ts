import * as z from 'zod'
import { inspectFunction } from './inspect-file.ts'
import { openWorkers } from './open-workers.ts'
import { defineTarget } from './target.ts'

export const moduleTarget = defineTarget({
  name: 'module',
  options: z
    .string()
    .min(1)
    .describe('An exported `async (request, world) => reply`, as `agent.ts` or `agent.ts#name`.'),
  inspect: (written, { dir }) => inspectFunction('module', written, dir),
  open: (written, context) => openWorkers('module', written, context),
})
