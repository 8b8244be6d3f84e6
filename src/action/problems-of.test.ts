import { expect, test } from 'vitest'
import { UsageError } from '../domain/problem.ts'
import { renderProblems } from '../report/comment/comment.ts'
import { createLog } from './log.ts'
import { problemsOf } from './problems-of.ts'

test('the comment shows no part of a secret that stands where a long problem is cut', async () => {
  const secret = `sk-${'0123456789'.repeat(80)}`
  const error = new UsageError({ message: `The service refused ${secret}.`, remedy: 'Try another key.' })
  expect(renderProblems(problemsOf(error, await createLog([secret])), '.')).toContain('The service refused ***.')
})
