import { jsonText, parseJson } from '../domain/json.ts'
import type { Suite } from '../domain/suite.ts'
import { PII_KINDS } from '../facts/personal-data.ts'
import { createRedactor, type Redactor } from '../redaction/redactor.ts'
import { PROPERTY_LISTS } from '../suite/schema/property-schema.ts'
import { textsIn } from './texts.ts'

/**
 * Production traces hold real people's data, so a suite that names no kinds gets them all. A value that one of its
 * properties names is spared: it stands in the suite already, and a case that looked for its stand-in could not fail.
 */
export async function traceRedactor(suite: Suite, isWanted = true): Promise<Redactor> {
  const { secrets, redact } = suite
  const asWritten = await createRedactor({ secrets, redact })
  if (redact.kinds.length > 0 || !isWanted) return asWritten
  const strict = await createRedactor({ secrets, redact: { ...redact, kinds: [...PII_KINDS] } })
  const spared = textsOfProperties(suite)
    .flatMap((text) => strict.standIns(asWritten.text(text)))
    .filter(([original]) => asWritten.text(original) === original)
  if (spared.length === 0) return strict

  function restore(text: string, escape = (part: string): string => part): string {
    return spared.reduce((restored, [original, standIn]) => restored.split(standIn).join(escape(original)), text)
  }
  return {
    ...strict,
    text: (text) => restore(strict.text(text)),
    value<Value>(value: Value): Value {
      if (value === undefined) return value
      const json = restore(jsonText(strict.value(value)), (part) => jsonText(part).slice(1, -1))
      return parseJson(json) as unknown as Value
    },
  }
}

function textsOfProperties(suite: Suite): string[] {
  const lists = [suite, ...suite.cases].flatMap(({ written }) => PROPERTY_LISTS.map((list) => written?.[list]))
  return [...new Set(lists.flatMap((list) => textsIn(list).map(({ text }) => text)))]
}
