import * as z from 'zod'
import { inspectFunction } from './inspect-file.ts'
import { openWorkers } from './open-workers.ts'
import { defineTarget } from './target.ts'

export const pythonTarget = defineTarget({
  name: 'python',
  options: z.string().min(1).describe('A Python function `(request, world)`, plain or async, as `agent.py#name`.'),
  inspect: (written, { dir }) => inspectFunction('python', written, dir),
  open: (written, context) => openWorkers('python', written, context),
})
