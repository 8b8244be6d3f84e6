import path from 'node:path'
import { plural } from '../../domain/text.ts'
import { defineCommand } from '../command.ts'
import { shortPath } from '../describe-problems.ts'

export const importCommand = defineCommand<{ case?: string; redact: boolean }>({
  name: 'import',
  summary: 'convert conversations, or traces of OpenTelemetry, Langfuse or LangSmith, into recorded runs',
  configure: (command) =>
    command
      .argument('<file...>', 'conversations or spans, as JSON or JSON Lines')
      .option('--case <id>', "make them all runs of this case (default: each trace's own id)")
      .option('--no-redact', 'keep e-mail addresses, phone numbers, cards and IBANs as they are'),
  async run({ args, flags, out, terminal, loadSuite }) {
    const { cwd, env } = terminal.host
    const [{ importTraces }, { createRedactor }, { createWriter }, { secretsIn }] = await Promise.all([
      import('../../commands/import.ts'),
      import('../../redaction/redactor.ts'),
      import('../../redaction/writer.ts'),
      import('../../redaction/secrets.ts'),
    ])
    // No suite is needed, but one that is named says what to redact.
    const { PII_KINDS } = await import('../../facts/personal-data.ts')
    const redactor = await (flags.config === undefined
      ? createRedactor({ secrets: secretsIn(env), redact: { patterns: [], kinds: flags.redact ? [...PII_KINDS] : [] } })
      : (await import('../../investigate/trace-redactor.ts')).traceRedactor(await loadSuite(), flags.redact))
    const file = path.join(out, 'imported.jsonl')
    const lines = createWriter(redactor).lines(file)
    const lacking = new Map<string, number>()
    let [traces, calls] = [0, 0]
    try {
      for (const name of args) {
        for await (const run of importTraces(path.resolve(cwd, name))) {
          lines.write({ ...redactor.value(run), case_id: flags.case ?? run.case_id })
          traces++
          calls += run.tool_calls?.length ?? 0
          for (const lack of run.lacks ?? []) lacking.set(lack, (lacking.get(lack) ?? 0) + 1)
        }
      }
      lines.commit()
    } finally {
      lines.discard()
    }
    terminal.print(
      `Imported ${plural(traces, 'trace')} with ${plural(calls, 'tool call')} into ${shortPath(file, cwd)}.`,
    )
    for (const [lack, count] of lacking) terminal.host.warn(`${plural(count, 'trace lacks', 'traces lack')} ${lack}.`)
    if (lacking.size > 0)
      terminal.print(
        'Most instrumentations leave content out unless told to capture it. Switch that on, and export again.',
      )
    return 0
  },
})
