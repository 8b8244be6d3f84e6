import * as z from 'zod'
import { inspectFunction } from './inspect-file.ts'
import { openWorkers } from './open-workers.ts'
import { defineTarget } from './target.ts'

export const pythonTarget = defineTarget({
  name: 'python',
  options: z
    .string()
    .min(1)
    .describe('A Python function, as `agent.py#name`. It gets `(request, world)`, and may be async.'),
  inspect: (written, { dir }) => inspectFunction('python', written, dir),
  open: (written, context) => openWorkers('python', written, context),
})
