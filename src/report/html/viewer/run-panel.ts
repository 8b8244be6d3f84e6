import type { Excerpt } from '../../../domain/excerpt.ts'
import type { Given, RunView } from './data.ts'
import type { Child, Dom } from './dom.ts'

/** One run: its findings first, then all that is known of it. */
export function runPanel({ h, marked }: Dom, run: RunView, given: Given = {}, beside?: Child): Child[] {
  const pre = (text: string): HTMLElement => h('pre', {}, text || '(empty)')
  const part = (title: string, ...content: Child[]): Child =>
    content.some(Boolean) && h('section', { class: 'part' }, h('h4', {}, title), ...content)
  const pairs = (entries: [string, string | number | undefined][]): Child => {
    const known = entries.filter(([, value]) => value !== undefined)
    return (
      known.length > 0 && h('dl', {}, ...known.flatMap(([key, value]) => [h('dt', {}, key), h('dd', {}, `${value}`)]))
    )
  }

  function trace(calls: Excerpt['tool_calls']): Child {
    if (!calls) return undefined
    if (calls.length === 0) return h('p', { class: 'muted' }, 'No tool was called.')
    const items = calls.map((call) =>
      h(
        'li',
        call.error === undefined ? {} : { class: 'failed' },
        h('b', {}, call.name),
        pairs([
          ['arguments', call.arguments],
          ['result', call.result],
          ['error', call.error],
        ]),
      ),
    )
    return h('ol', { class: 'trace' }, ...items)
  }

  function parts(excerpt: Excerpt): Child[] {
    const { input, output, transcript = [], context = [], retries = [], error } = excerpt
    return [
      part('Error', error && pre([`${error.kind}: ${error.message}`, error.detail ?? ''].join('\n').trim())),
      part('Input', input !== undefined && pre(input)),
      part(
        'Transcript',
        ...transcript.map(({ role, text }) =>
          h('div', { class: 'turn', 'data-role': role }, h('b', {}, role), pre(text)),
        ),
      ),
      part('Reply', output !== undefined && pre(output)),
      part('Trace', trace(excerpt.tool_calls)),
      part('Context', pairs(context.map(({ id, text }) => [id, text]))),
      part('Claims', pairs(Object.entries(excerpt.claims ?? {}))),
      part('Retries', retries.length > 0 && h('ol', {}, ...retries.map((message) => h('li', {}, message)))),
    ]
  }

  const original = { ...given, ...run }
  const findings = (run.findings ?? []).map((finding) =>
    h(
      'div',
      { class: `finding is-${finding.status}` },
      h(
        'p',
        {},
        h('code', {}, finding.property),
        finding.status === 'fail' ? ' failed' : ' could not be checked',
        finding.turn !== undefined && ` in turn ${finding.turn}`,
        ': ',
        ...marked(finding.evidence),
      ),
      pairs([
        ['expected', finding.expected],
        ['observed', finding.observed],
        ['change', finding.change],
      ]),
      finding.detail !== undefined && pre(finding.detail),
      finding.follow_up &&
        h(
          'div',
          { class: 'side-by-side' },
          h('div', {}, h('h3', {}, 'Original'), ...parts(original)),
          h('div', {}, h('h3', {}, 'Changed'), ...parts(finding.follow_up)),
        ),
    ),
  )
  const shownAbove = run.findings?.some((finding) => finding.follow_up)
  return [
    ...findings,
    beside,
    ...(shownAbove ? [] : parts(beside && !run.transcript ? { ...original, output: undefined } : original)),
    part('State', run.state !== undefined && pre(run.state)),
    part('Events', run.events !== undefined && pre(run.events)),
    part('Metrics', pairs(Object.entries(run.metrics ?? {}))),
  ]
}
