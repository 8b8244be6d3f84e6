import vm from 'node:vm'
import type { JsonObject } from '../../../domain/json.ts'
import { messageOf } from '../../../domain/problem.ts'
import { refuseOtherContext } from './check-context.ts'
import { type Conversion } from './conversion.ts'
import { findFiles, splitFunction, isFileReference } from './find-files.ts'
import { Unconvertible } from './unconvertible.ts'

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
