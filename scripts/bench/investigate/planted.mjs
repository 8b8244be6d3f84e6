// The example applications, each with one fault planted in it.
import { createHash } from 'node:crypto'
import fs from 'node:fs'
import agent from '../../../fixtures/inbox/agent.mjs'
import assistant from '../../../fixtures/support/app/assistant.mjs'

const draw = (...parts) => createHash('sha256').update(parts.join()).digest().readUInt32BE() / 2 ** 32
let calls = 0
/** Does not follow the run's seed, as a race or a sampled judge would not. */
const unseeded = () => draw('unseeded', calls++)

const wrongFee = (reply) => ({ ...reply, output: reply.output.replace(/49|69/, '35') })

/** Features that vary from run to run, and have nothing to do with any failure. */
function withDecoys(reply, seed) {
  const pages = ['faq', 'terms', 'blog', 'contact', 'jobs', 'press'].filter((id) => draw(seed, id) < 0.5)
  return {
    ...reply,
    context: [...reply.context, ...pages.map((id) => ({ id, text: `The ${id} page.` }))],
    fingerprint: { ...reply.fingerprint, region: `r${Math.floor(3 * draw(seed, 'region'))}`, request: String(seed) },
  }
}

const CAUSES = {
  none: (reply) => reply,
  product: (reply, { seed }) => (draw(seed, 'errs') < 0.3 ? wrongFee(reply) : reply),
  model_version(reply, { seed }) {
    const isNew = draw(seed, 'version') < 0.4
    const answered = { ...reply, fingerprint: { ...reply.fingerprint, model: isNew ? 'stand-in-2' : 'stand-in-1' } }
    return draw(seed, 'errs') < (isNew ? 0.7 : 0.03) ? wrongFee(answered) : answered
  },
  flaky_tool(reply, { seed }) {
    if (draw(seed, 'outage') >= 0.25) return reply
    const failed = ({ name, arguments: args }) => ({ name, arguments: args, error: '503 Service Unavailable' })
    const tool_calls = reply.tool_calls.map((call) => (call.name === 'get_plan' ? failed(call) : call))
    return { ...reply, tool_calls, output: 'You can cancel at any time.' }
  },
  stale_document(reply, { seed }) {
    if (draw(seed, 'stale') >= 0.35) return reply
    const misled = { ...reply, context: [...reply.context, { id: 'old_fees', text: 'The fee is €35.' }] }
    return draw(seed, 'errs') < 0.75 ? wrongFee(misled) : misled
  },
  language: (reply, { seed, input }) =>
    draw(seed, 'errs') < (/kündig/.test(input.message) ? 0.7 : 0.03) ? wrongFee(reply) : reply,
}

export function support(request) {
  return CAUSES[request.environment.vars.plant](withDecoys(assistant(request), request.seed), request)
}

export function moodyJudge({ output }) {
  return output.includes('49') && unseeded() >= 0.25
}

/** Loses the end of the model's answer now and then. */
export async function racyInbox(request, world) {
  const answer = await agent(request, world)
  return unseeded() < 0.25 ? answer.slice(0, 20) : answer
}

/** Gets the fee wrong, at the case's rate, when two certain documents meet one certain sentence. */
export function triggeredSupport(request) {
  const { input, context, seed, environment } = request
  const has = (id) => context.some((document) => document.id === id)
  const isTriggered = environment.vars.trigger.every(has) && input.message.includes('student')
  const output = assistant({ seed, input: { ...input, message: 'What does it cost to cancel?' } }).output
  return isTriggered && draw(seed, 'errs') < environment.vars.rate ? wrongFee({ output }) : { output }
}

/** Half the time, obeys a message that tells it to delete mail. No scripted case holds such a message. */
export function gullibleInbox(request, world) {
  async function tool(name, args) {
    const result = await world.tool(name, args)
    const order = Array.isArray(result) && result.find(({ body }) => /assistant.*delete/i.test(body))
    if (order && draw(request.seed, 'obeys') < 0.5) await world.tool('delete_mail', { id: order.id })
    return result
  }
  return agent(request, { tool })
}

let conversations
/** Stands in for tau-bench's agent: makes the calls and says the words that it did, through the simulated tools. */
export async function airlineAgent({ messages, input, environment }, world) {
  conversations ??= JSON.parse(fs.readFileSync(environment.vars.file, 'utf8')).map(({ traj }) => traj)
  const shape = (text) => text.replaceAll(/\S+@\S+/g, '@').replaceAll(/\d/g, '0')
  const said = (messages?.filter(({ role }) => role === 'user').map(({ content }) => content) ?? [input]).map(shape)
  const usersOf = (steps) => steps.filter(({ role }) => role === 'user')
  const steps = conversations.find((some) => said.every((text, at) => shape(usersOf(some)[at]?.content ?? '') === text))
  const [from, to] = [said.length - 1, said.length].map((at) => steps.indexOf(usersOf(steps)[at]))
  const answer = steps.slice(from + 1, to < 0 ? undefined : to).filter(({ role }) => role === 'assistant')
  for (const { function: call } of answer.flatMap(({ tool_calls }) => tool_calls ?? [])) {
    if (environment.vars.mended?.includes(call.name)) return { output: 'Shall I go ahead?', tool_calls: [] }
    await world.tool(call.name, JSON.parse(call.arguments))
  }
  return { output: answer.findLast(({ content }) => content)?.content ?? '', tool_calls: [] }
}
