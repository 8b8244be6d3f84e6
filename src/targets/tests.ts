import * as z from 'zod'
import { defineTarget } from './target.ts'

export const testsTarget = defineTarget({
  name: 'tests',
  options: z
    .enum(['pytest', 'vitest'])
    .describe(
      "The project's own tests, of pytest 7 or Vitest 3 and later. Each is a case, its file and markers (Vitest's tags) are its slices, and passing is its property.",
    ),
  inspect: () => ({}),
  tests: async (_, place) => (await import('./tests/list-tests.ts')).listTests(place),
  open: async (_, context) => (await import('./tests/open-tests.ts')).openTests(context),
})
