import fs from 'node:fs'
import path from 'node:path'

const FLUSH_CHARS = 1 << 16

/** A file that appears whole or not at all. */
export interface AtomicFile {
  append(text: string): void
  commit(): void
  /** Does nothing after `commit`. */
  discard(): void
}

export function openAtomicFile(file: string): AtomicFile {
  fs.mkdirSync(path.dirname(file), { recursive: true })
  const draft = `${file}.${process.pid}.partial`
  const descriptor = fs.openSync(draft, 'w')
  let open = true
  let buffered = ''

  function flush(): void {
    fs.writeFileSync(descriptor, buffered)
    buffered = ''
  }

  function close(): void {
    if (open) fs.closeSync(descriptor)
    open = false
  }

  return {
    append(text) {
      buffered += text
      if (buffered.length >= FLUSH_CHARS) flush()
    },
    commit() {
      flush()
      close()
      fs.renameSync(draft, file)
    },
    discard() {
      close()
      fs.rmSync(draft, { force: true })
    },
  }
}
