import fs from 'node:fs'
import path from 'node:path'
import { StringDecoder } from 'node:string_decoder'

const FLUSH_CHARS = 1 << 16

/** A file that appears whole or not at all. */
export interface AtomicFile {
  append(text: string): void
  /** Passes the lines that it has so far through `replace`. */
  rewriteLines(replace: (line: string) => string): void
  commit(): void
  /** Does nothing after `commit`. */
  discard(): void
}

export function openAtomicFile(file: string): AtomicFile {
  fs.mkdirSync(path.dirname(file), { recursive: true })
  const draft = `${file}.${process.pid}.partial`
  let descriptor = fs.openSync(draft, 'w')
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
    rewriteLines(replace) {
      flush()
      const earlier = fs.openSync(draft, 'r')
      try {
        fs.closeSync(descriptor)
        fs.rmSync(draft)
        descriptor = fs.openSync(draft, 'w')
        for (const line of linesOf(earlier)) this.append(`${replace(line)}\n`)
      } finally {
        fs.closeSync(earlier)
      }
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

function* linesOf(descriptor: number): Generator<string> {
  const decoder = new StringDecoder()
  const buffer = Buffer.allocUnsafe(FLUSH_CHARS)
  let rest = ''
  for (let size; (size = fs.readSync(descriptor, buffer)) > 0;) {
    const lines = decoder.write(buffer.subarray(0, size)).split('\n')
    lines[0] = rest + lines[0]
    rest = lines.pop()!
    yield* lines
  }
}
