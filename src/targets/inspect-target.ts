import path from 'node:path'
import type { Json } from '../domain/json.ts'
import { LIMITS } from '../domain/limits.ts'
import type { Hooks, TargetSpec } from '../domain/target.ts'
import { code } from '../domain/text.ts'
import { filesInCommand, inspectFile, inspectFunction, joined, statsOf, type FileInspection } from './inspect-file.ts'
import { fileInputsIn } from '../files/file-inputs.ts'
import { targetNamed } from './list.ts'
import { promptRef } from './prompt-file.ts'
import type { Inspection, SuiteView } from './target.ts'

/** What is wrong with a target, and what it uses. Paths start below `target`. */
export function inspectTarget(spec: TargetSpec, suite: SuiteView): Inspection {
  const found = targetNamed(spec.kind).inspect(spec.options, suite, spec)
  const issues = (found.issues ?? []).map((issue) => ({ ...issue, path: [spec.kind, ...issue.path] }))
  if (spec.cwd !== undefined && !statsOf(path.resolve(suite.dir, spec.cwd))?.isDirectory()) {
    const remedy = 'Give its path from the folder of the suite file.'
    issues.push({ path: ['cwd'], message: `The folder ${code(spec.cwd)} does not exist.`, remedy })
  }
  const prompt = spec.prompt === undefined ? [] : [inspectFile(promptRef(spec.prompt).name, suite.dir, ['prompt'])]
  return { ...joined([{ issues, files: found.files ?? [] }, ...prompt]), models: found.models ?? [] }
}

/** The files that an input names with `$file`. Paths start below `input`. */
export function inspectInput(input: Json | undefined, dir: string): FileInspection {
  return joined(
    fileInputsIn(input).map(({ value, path: at }) => {
      const { $file: name, media_type: mediaType = '', ...others } = value
      if (typeof name !== 'string' || typeof mediaType !== 'string' || Object.keys(others).length > 0) {
        const message = 'A file input has only `$file`, which is a path, and perhaps `media_type`.'
        return { issues: [{ path: at, message, remedy: 'Try: invoice: { $file: invoices/march.pdf }' }], files: [] }
      }
      const found = inspectFile(name, dir, [...at, '$file'])
      if ((statsOf(path.resolve(dir, name))?.size ?? 0) <= LIMITS.fileBytes) return found
      const message = `${code(name)} is larger than the limit of ${LIMITS.fileBytes / 2 ** 20} MiB.`
      return {
        issues: [{ path: at, message, remedy: 'Give its path as text, and let the target read it.' }],
        files: [],
      }
    }),
  )
}

export function inspectHooks(hooks: Hooks, dir: string): FileInspection {
  const found = (['setup', 'teardown'] as const).flatMap((key) => {
    const { command, module, python } = hooks[key] ?? {}
    if (module) return inspectFunction('module', module, dir, [key, 'module'])
    if (python) return inspectFunction('python', python, dir, [key, 'python'])
    return command ? { issues: [], files: filesInCommand(command, dir) } : []
  })
  return joined(found)
}
