import path from 'node:path'

export type Language = 'module' | 'python'

/** A user's function, written `file#name`. Without a name it is a module's default export. */
export interface FunctionRef {
  /** As the suite has it. */
  written: string
  file: string
  name?: string
}

export function functionRef(written: string, dir: string): FunctionRef {
  const [, file = written, name] = /^(.+)#([^#/\\]+)$/.exec(written) ?? []
  return { written, file: path.resolve(dir, file), name }
}
