import vm from 'node:vm'
import type { JsonObject } from '../../../domain/json.ts'
import { messageOf } from '../../../domain/problem.ts'
import { code } from '../../../domain/text.ts'
import { type Conversion, splitFunction, Unconvertible } from './conversion.ts'
import { findFiles } from './find-files.ts'

/** What promptfoo hands to a check besides `vars` and `config`. A check that reads it would get nothing. */
const OTHER_CONTEXT = /\bcontext(?:\??\.|\[['"]|\.get\(['"])(prompt|test|logProbs|provider\w*|trace|metadata)\b/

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

/** A `custom` oracle around a `javascript` assertion. Each has a file, since editing one pauses its comparison. */
export function javascriptCheck(source: string, conversion: Conversion): JsonObject {
  const definition = source.startsWith('file://') ? javascriptImport(source, conversion) : javascriptFunction(source)
  const text = `${definition}

export default async function check(run, { threshold, config }) {
  const result = await assertion(run.output, { vars: run.input, config })
  if (typeof result !== 'number') return result
  return { pass: threshold === undefined ? result > 0 : result >= threshold, reason: \`The score is \${result}.\` }
}
`
  return { oracle: 'custom', module: conversion.addFile('check', 'mjs', text) }
}

function javascriptImport(reference: string, conversion: Conversion): string {
  const { file, name = 'default' } = splitFunction(reference)
  findFiles(file, conversion.dir)
  const key = JSON.stringify(name)
  return `import * as checks from ${JSON.stringify(conversion.fromSuite(file))}

const assertion = checks[${key}] ?? checks.default[${key}]`
}

function javascriptFunction(source: string): string {
  refuseOtherContext(source)
  const text = source.trim()
  // One line is an expression, perhaps after some declarations. Several lines have their own `return`.
  const [, declarations = '', last = ''] = /^((?:const|let|var)\s.*;)?(.*)$/.exec(text.replace(/;+$/, '')) ?? []
  const body = text.includes('\n') ? text : `  ${declarations}return ${last.trim().replace(/^return\s/, '')}`
  const definition = `async function assertion(output, context) {\n${body}\n}`
  try {
    // This compiles the code, and runs none of it.
    vm.compileFunction(`'use strict'\n${definition}`)
  } catch (error) {
    throw new Unconvertible(`Its code does not compile: ${messageOf(error)}.`, 'Write it as a `custom` oracle.')
  }
  return definition
}

/** The same around a `python` assertion. */
export function pythonCheck(source: string, conversion: Conversion): JsonObject {
  const definition = source.startsWith('file://') ? pythonImport(source, conversion) : pythonFunction(source)
  const text = `${LOAD_PYTHON}

${definition}


async def check(run, options):
    result = await settled(assertion(run.get("output"), {"vars": run["input"], "config": options.get("config")}))
    if isinstance(result, dict):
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

function refuseOtherContext(source: string): void {
  const name = OTHER_CONTEXT.exec(source)?.[1]
  if (name) throw new Unconvertible(`It reads ${code(`context.${name}`)}.`, 'Write it as a `custom` oracle.')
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
