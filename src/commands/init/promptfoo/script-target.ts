import type { JsonObject } from '../../../domain/json.ts'
import { code } from '../../../domain/text.ts'
import { type Conversion } from './conversion.ts'
import { findFiles, splitFunction } from './find-files.ts'
import { partsOf } from './nunjucks.ts'
import { messagesOf } from './prompts.ts'
import type { Provider } from './providers.ts'
import { LOAD_PYTHON } from './python-check.ts'
import { Unconvertible } from './unconvertible.ts'

export const UNWRITTEN_TARGET = `// Call your application here. \`request.input\` holds the test's variables.
export default async function answer(request) {
  throw new Error(\`Nothing answers \${request.case_id} yet: call your application in \${import.meta.url}\`)
}
`

/** A small file that renders the prompt and calls the provider's own code, as promptfoo would. */
export function scriptTarget({ id, config }: Provider, template: string, conversion: Conversion): JsonObject {
  const messages = messagesOf(template)?.map(({ role, content }) => ({ role, content: partsOf(content) }))
  const settings = { prompt: messages ? { messages } : { parts: partsOf(template) }, config }
  if (/"\{\{\s*env\.|\["env",/.test(JSON.stringify(settings)))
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
  return `const args = [...${JSON.stringify(words.slice(1))}, prompt, JSON.stringify({ config: SETTINGS.config }), JSON.stringify({ vars })]
  return { output: execFileSync(${JSON.stringify(words[0] ?? '')}, args, { encoding: 'utf8' }).trim() }`
}

const CLASS_CALL = `const response = await new Provider({ config: SETTINGS.config }).callApi(prompt, { vars })
  if (response.error) throw new Error(response.error)
  const { prompt: sent, completion } = response.tokenUsage ?? {}
  return { output: response.output, usage: { input_tokens: sent, output_tokens: completion, cost_usd: response.cost } }`

function javascript(settings: object, imports: string, call: string): string {
  return `${imports}// In the prompt, a list is the path of a variable.
const SETTINGS = ${JSON.stringify(settings, null, 2)}

function render(parts, vars) {
  const values = parts.map((part) => (Array.isArray(part) ? (part.reduce((at, key) => at?.[key], vars) ?? '') : part))
  return values.map((value) => (typeof value === 'string' ? value : JSON.stringify(value))).join('')
}

export default async function answer({ input: vars }) {
  const { parts, messages } = SETTINGS.prompt
  const prompt = parts
    ? render(parts, vars)
    : JSON.stringify(messages.map(({ role, content }) => ({ role, content: render(content, vars) })))
  ${call}
}
`
}

function python(settings: object, source: string, name: string): string {
  return `${LOAD_PYTHON}

# In the prompt, a list is the path of a variable.
SETTINGS = json.loads(
    r"""
${JSON.stringify(settings, null, 2)}
"""
)
provider = load(${source})


def render(parts, variables):
    text = ""
    for part in parts:
        value = variables if isinstance(part, list) else part
        for key in part if isinstance(part, list) else []:
            value = value[int(key)] if isinstance(value, list) else value[key]
        text += value if isinstance(value, str) else json.dumps(value)
    return text


async def answer(request):
    variables, written = request["input"], SETTINGS["prompt"]
    if "parts" in written:
        prompt = render(written["parts"], variables)
    else:
        prompt = json.dumps([{**one, "content": render(one["content"], variables)} for one in written["messages"]])
    response = await settled(provider.${name}(prompt, {"config": SETTINGS["config"]}, {"vars": variables}))
    if response.get("error"):
        raise RuntimeError(response["error"])
    tokens = response.get("tokenUsage") or {}
    usage = {"input_tokens": tokens.get("prompt"), "output_tokens": tokens.get("completion"), "cost_usd": response.get("cost")}
    return {"output": response.get("output"), "usage": {key: value for key, value in usage.items() if value is not None}}
`
}
