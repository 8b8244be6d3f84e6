import vm from 'node:vm'
import type { JsonObject } from '../../../domain/json.ts'
import { messageOf } from '../../../domain/problem.ts'
import { code } from '../../../domain/text.ts'
import { type Conversion, Unconvertible } from './conversion.ts'
import { findFiles, splitFunction, isFileReference } from './find-files.ts'

export const PARSE_JSON = 'JSON.parse(output)'

/** A `custom` oracle around a `javascript` assertion. Each has a file, since editing one pauses its comparison. */
export function javascriptCheck(source: string, transforms: string[], conversion: Conversion): JsonObject {
  const isFile = isFileReference(source)
  const definitions = [
    isFile ? javascriptImport(source, conversion) : javascriptFunction('assertion', source),
    ...transforms.map((transform, index) => javascriptFunction(`transform${index + 1}`, transform)),
  ]
  const output = transforms.reduce((inner, _, index) => `await transform${index + 1}(${inner}, context)`, 'run.output')
  // Inline code was not run in strict mode, and a module always is.
  const [extension, exported] = isFile ? ['mjs', 'export default'] : ['cjs', 'module.exports =']
  const text = `${definitions.join('\n\n')}

${exported} async function check(run, { threshold, config }) {
  const context = { vars: run.input, config }
  const result = await assertion(${output}, context)
  if (typeof result !== 'number') return result
  return { pass: threshold === undefined ? result > 0 : result >= threshold, reason: \`The score is \${result}.\` }
}
`
  return { oracle: 'custom', module: conversion.addFile('check', extension, text) }
}

function javascriptImport(reference: string, conversion: Conversion): string {
  const { file, name = 'default' } = splitFunction(reference)
  findFiles(file, conversion.dir)
  const key = JSON.stringify(name)
  return `import * as checks from ${JSON.stringify(conversion.fromSuite(file))}

const assertion = checks[${key}] ?? checks.default[${key}]`
}

function javascriptFunction(name: string, source: string): string {
  if (isFileReference(source)) throw new Unconvertible('Its `transform` is a file.', 'Call that in the target.')
  refuseOtherContext(source)
  const text = source.trim()
  // One line is an expression, perhaps after some declarations. Several lines have their own `return`.
  const [, declarations = '', last = ''] = /^((?:const|let|var)\s.*;)?(.*)$/.exec(text.replace(/;+$/, '')) ?? []
  const body = text.includes('\n') ? text : `  ${declarations}return ${last.trim().replace(/^return\s/, '')}`
  const definition = `async function ${name}(output, context) {\n${body}\n}`
  try {
    // This compiles the code, and runs none of it.
    vm.compileFunction(definition)
  } catch (error) {
    throw new Unconvertible(`Its code does not compile: ${messageOf(error)}.`, 'Write it as a `custom` oracle.')
  }
  return definition
}

/** For `contains-json`: whether some stretch of the output, from a brace to a brace, is a JSON object. */
export const CONTAINS_JSON = `const text = typeof output === 'string' ? output : JSON.stringify(output)
for (const { index: start } of text.matchAll(/\\{\\s*["}]/g)) {
  for (let end = text.indexOf('}', start); end !== -1; end = text.indexOf('}', end + 1)) {
    try {
      return Boolean(JSON.parse(text.slice(start, end + 1)))
    } catch {}
  }
}
return { pass: false, reason: 'The output holds no JSON object.' }`

export const LOAD_PYTHON = `import importlib.util
import inspect
import json
import pathlib
import sys


def load(name):
    file = pathlib.Path(__file__).parent / name
    sys.path.insert(0, str(file.parent))
    spec = importlib.util.spec_from_file_location(file.stem, file)
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(spec.name, module)
    spec.loader.exec_module(module)
    return module


async def settled(value):
    return await value if inspect.isawaitable(value) else value
`

/** A `custom` oracle around a `python` assertion. */
export function pythonCheck(source: string, transforms: string[], conversion: Conversion): JsonObject {
  if (transforms.some((transform) => transform !== PARSE_JSON))
    throw new Unconvertible('It looks at the output of a `transform`.', 'Do the same in a `custom` oracle.')
  const output = transforms.length > 0 ? 'json.loads(run["output"])' : 'run.get("output")'
  const definition = isFileReference(source) ? pythonImport(source, conversion) : pythonFunction(source)
  const text = `${LOAD_PYTHON}

${definition}


async def check(run, options):
    result = await settled(assertion(${output}, {"vars": run["input"], "config": options.get("config")}))
    if isinstance(result, str):
        result = json.loads(result if result.startswith("{") else result.lower())
    if isinstance(result, dict):
        score, least = result.get("score"), options.get("threshold")
        if score is not None and least is not None and score < least:
            return {"pass": False, "reason": f"The score is {score}, under {least}. {result.get('reason') or ''}".strip()}
        return {**result, "pass": result.get("pass", result.get("pass_"))}
    if isinstance(result, bool) or not isinstance(result, (int, float)):
        return result
    holds = result >= options["threshold"] if "threshold" in options else result > 0
    return {"pass": holds, "reason": f"The score is {result}."}
`
  return { oracle: 'custom', python: `${conversion.addFile('check', 'py', text)}#check` }
}

function pythonImport(reference: string, conversion: Conversion): string {
  const { file, name = 'get_assert' } = splitFunction(reference)
  findFiles(file, conversion.dir)
  return `assertion = load(${JSON.stringify(conversion.fromSuite(file))}).${name}`
}

function pythonFunction(source: string): string {
  refuseOtherContext(source)
  const text = source.trimEnd()
  const lines = text.includes('\n') || text.startsWith('return ') ? text.split('\n') : [`return ${text}`]
  return ['def assertion(output, context):', '    import math, re', '', ...lines.map((line) => `    ${line}`)].join(
    '\n',
  )
}

/** What promptfoo hands to a check besides `vars` and `config`. A check that reads it would get nothing. */
const OTHER_CONTEXT = /\bcontext(?:\??\.|\[['"]|\.get\(['"])(prompt|test|logProbs|provider\w*|trace|metadata)\b/

function refuseOtherContext(source: string): void {
  const name = OTHER_CONTEXT.exec(source)?.[1]
  if (name) throw new Unconvertible(`It reads ${code(`context.${name}`)}.`, 'Write it as a `custom` oracle.')
}
