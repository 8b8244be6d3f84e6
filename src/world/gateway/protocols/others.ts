import { isObject, parseJson, type Json, type JsonObject } from '../../../domain/json.ts'
import { converseApi, converseMessages } from '../../../traces/apis/converse-api.ts'
import { geminiApi, geminiMessages } from '../../../traces/apis/gemini-api.ts'
import { ollamaApi } from '../../../traces/apis/ollama-api.ts'
import { objectIn, objectsIn } from '../../../traces/json-parts.ts'
import { fragmentsIn, type Protocol } from './protocol.ts'

// These pass the gateway with their traces and usage. No script answers them.

export const gemini: Protocol = {
  path: /\/models\/([^/:]+):(?:streamG|g)enerateContent$/,
  conversation: ({ systemInstruction: system, contents }) => [
    ...(isObject(system) ? geminiMessages({ ...system, role: 'system' }) : []),
    ...objectsIn(contents).flatMap(geminiMessages),
  ],
  ...geminiApi,
  fragments: ({ candidates }) =>
    objectsIn(objectIn(objectsIn(candidates)[0]?.content).parts).flatMap((part) =>
      fragmentsIn(part, ['text'], part.thought),
    ),
  // Without `alt=sse`, a stream is one list.
  events: (body) => (/^\s*\[/.test(body.toString('utf8', 0, 20)) ? objectsIn(parseJson(body.toString())) : undefined),
}

export const ollama: Protocol = {
  path: /^\/api\/(?:chat|generate)$/,
  conversation: ({ messages, system, prompt }) => [
    ...(system ? [{ role: 'system', content: system }] : []),
    ...(prompt ? [{ role: 'user', content: prompt }] : []),
    ...objectsIn(messages).map((message) => ({ ...message, name: message.tool_name ?? null })),
  ],
  ...ollamaApi,
  fragments: () => [],
  events: (body, type) =>
    type.includes('ndjson')
      ? objectsIn(
          body
            .toString()
            .split('\n')
            .map((line) => parseJson(line) ?? null),
        )
      : undefined,
}

export const converse: Protocol = {
  path: /^\/model\/(.+)\/converse(?:-stream)?$/,
  conversation: ({ system, messages }) => [
    ...(system ? converseMessages({ role: 'system', content: system }) : []),
    ...objectsIn(messages).flatMap(converseMessages),
  ],
  ...converseApi,
  fragments: () => [],
  events: (body, type) => (type.includes('eventstream') ? framePayloads(body) : undefined),
}

/** A frame of Amazon's event stream is its length, its headers' length, a checksum, the headers, JSON and a checksum. */
function framePayloads(body: Buffer): JsonObject[] {
  const payloads: Json[] = []
  for (let at = 0; at + 16 <= body.length && body.readUInt32BE(at) >= 16; at += body.readUInt32BE(at)) {
    const text = body.toString('utf8', at + 12 + body.readUInt32BE(at + 4), at + body.readUInt32BE(at) - 4)
    payloads.push(parseJson(text) ?? null)
  }
  return objectsIn(payloads)
}
