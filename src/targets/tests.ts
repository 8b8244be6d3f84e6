import path from 'node:path'
import * as z from 'zod'
import { oneLine } from '../domain/test-result.ts'
import { defineTarget } from './target.ts'

export const testsTarget = defineTarget({
  name: 'tests',
  options: z
    .enum(['pytest', 'vitest'])
    .describe(
      "The project's own tests, of pytest 7 or Vitest 3 and later. Each is a case, its file and markers (Vitest's tags) are its slices, and passing is its property.",
    ),
  inspect: () => ({}),
  async tests(_, place) {
    const [{ collectTests }, { inputOf }] = await Promise.all([
      import('./tests/start-tests.ts'),
      import('./tests/open-tests.ts'),
    ])
    const cwd = path.resolve(place.dir, place.spec.cwd ?? '')
    return (await collectTests(place)).map((test) => {
      const input = inputOf(test, cwd)
      const where = { file: path.resolve(cwd, input.file), line: test.line }
      return { id: oneLine(test.id), input, slices: [input.file, ...test.markers], place: where, isOff: test.off }
    })
  },
  open: async (_, context) => (await import('./tests/open-tests.ts')).openTests(context),
})
