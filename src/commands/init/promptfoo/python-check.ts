import type { JsonObject } from '../../../domain/json.ts'
import { refuseOtherContext } from './check-context.ts'
import { type Conversion } from './conversion.ts'
import { findFiles, splitFunction, isFileReference } from './find-files.ts'
import { PARSE_JSON } from './transforms.ts'
import { Unconvertible } from './unconvertible.ts'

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
