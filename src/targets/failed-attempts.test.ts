import { expect, test } from 'vitest'
import { exactly, invariant, project } from '#testing/project'
import { listen } from '#testing/server'

const refund = { name: 'refund', arguments: {} }
const badUsage = { output: 'Done.', tool_calls: [refund], usage: 'lots' }
const noRefund = [invariant('refunds', 'tool_called', { tool: 'refund' })]

test('a forbidden call counts although the reply that reports it is a failure, from every target', async () => {
  const responses = {
    '/status': [500, 'application/json', JSON.stringify({ tool_calls: [refund] })],
    '/shape': [200, 'application/json', JSON.stringify(badUsage)],
    '/field': [200, 'application/json', JSON.stringify({ steps: [refund] })],
    '/stream': [200, 'application/x-ndjson', `${JSON.stringify({ tool_calls: [refund] })}\n{"error": "lost"}\n`],
  }
  const url = await listen((_, response) => {
    const [status, type, body] = responses[response.req.url!]
    response.writeHead(status, { 'content-type': type }).end(body)
  })
  const reply = { output: '{{ body.answer }}', tool_calls: '{{ body.steps }}' }
  const cases = [
    { id: 'usage', input: badUsage },
    { id: 'later-call', input: { tool_calls: [refund, 7] } },
    { id: 'later-message', input: { messages: [{ role: 'assistant', tool_calls: [refund] }, { odd: 1 }] } },
    { id: 'command', target: { command: ['node', '-p', `'${JSON.stringify(badUsage)}'`] } },
    { id: 'recorded', target: { recorded: 'runs.jsonl' } },
    ...['status', 'shape', 'stream'].map((id) => ({ id, target: { http: { url: `${url}/${id}` } } })),
    { id: 'field', target: { http: { url: `${url}/field`, reply } } },
  ].map((written) => ({ input: 1, ...written }))
  const { result } = await project({
    'passband.yml': {
      target: { module: 'app.mjs' },
      sampling_policy: exactly(1),
      cases,
      forbidden_properties: noRefund,
    },
    'app.mjs': 'export default ({ input }) => input',
    'runs.jsonl': `${JSON.stringify({ case_id: 'recorded', ...badUsage })}\n`,
  }).passband(['run'])
  expect(result.errors).toBe(cases.length)
  expect(result.violations.map(({ case_id }) => case_id).toSorted()).toEqual(cases.map(({ id }) => id).toSorted())
})
