import { type JsonObject, jsonText } from '../../../domain/json.ts'
import { code } from '../../../domain/text.ts'
import { type Conversion, Unconvertible } from './conversion.ts'
import { findFiles, splitFunction } from './find-files.ts'
import type { Provider } from './providers.ts'
import { LOAD_PYTHON } from './script-checks.ts'

export const UNWRITTEN_TARGET = `// Call your application here. \`request.input\` holds the test's variables.
export default async function answer(request) {
  throw new Error(\`Nothing answers \${request.case_id} yet: call your application in \${import.meta.url}\`)
}
`

/** A small file that calls the provider's own code with the prompt, as promptfoo would. */
export function scriptTarget({ id, config }: Provider, conversion: Conversion): JsonObject {
  const settings = jsonText(config, 2)
  if (/\{\{\s*env\./.test(settings))
    throw new Unconvertible('Its settings read `env`.', 'Read the variable in a `module` or `python` target.')
  const module = (imports: string, call: string): JsonObject => ({
    module: conversion.addFile('provider', 'mjs', javascript(settings, imports, call)),
  })
  if (id === 'echo') return module('', 'return { output: prompt }')
  if (id.startsWith('exec:')) return { ...module(EXEC_IMPORT, execCall(id.slice(5))), cwd: conversion.fromSuite('.') }

  const { file, name = 'call_api' } = splitFunction(id.replace(/^python:/, ''))
  if (!/\.([cm]?[jt]s|py)$/.test(file))
    throw new Unconvertible(`${code(id)} has no counterpart.`, 'Call it from a `module` or `python` target.')
  findFiles(file, conversion.dir)
  const source = JSON.stringify(conversion.fromSuite(file))
  if (!file.endsWith('.py')) return module(`import Provider from ${source}\n\n`, CLASS_CALL)
  return { python: `${conversion.addFile('provider', 'py', python(settings, source, name))}#answer` }
}

const EXEC_IMPORT = "import { execFileSync } from 'node:child_process'\n\n"

function execCall(command: string): string {
  const words = [...command.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map((word) => word[1] ?? word[2] ?? word[0])
  return `const args = [...${JSON.stringify(words.slice(1))}, prompt, JSON.stringify({ config }), JSON.stringify({ vars })]
  return { output: execFileSync(${JSON.stringify(words[0] ?? '')}, args, { encoding: 'utf8' }).trim() }`
}

const CLASS_CALL = `const response = await new Provider({ config }).callApi(prompt, { vars })
  if (response.error) throw new Error(response.error)
  const { prompt: sent, completion } = response.tokenUsage ?? {}
  return { output: response.output, usage: { input_tokens: sent, output_tokens: completion, cost_usd: response.cost } }`

function javascript(settings: string, imports: string, call: string): string {
  return `${imports}const config = ${settings}

export default async function answer({ input: vars, prompt: given }) {
  const prompt = typeof given === 'string' ? given : JSON.stringify(given)
  ${call}
}
`
}

function python(settings: string, source: string, name: string): string {
  return `${LOAD_PYTHON}

CONFIG = json.loads(
    r"""
${settings}
"""
)
provider = load(${source})


async def answer(request):
    prompt = request["prompt"] if isinstance(request["prompt"], str) else json.dumps(request["prompt"])
    response = await settled(provider.${name}(prompt, {"config": CONFIG}, {"vars": request["input"]}))
    if response.get("error"):
        raise RuntimeError(response["error"])
    tokens = response.get("tokenUsage") or {}
    usage = {"input_tokens": tokens.get("prompt"), "output_tokens": tokens.get("completion"), "cost_usd": response.get("cost")}
    return {"output": response.get("output"), "usage": {key: value for key, value in usage.items() if value is not None}}
`
}
