const NEWLINE = 10

/** Turns chunks into lines of text. The function that it returns gives `false` once a line is past `maxBytes`. */
export function lineSplitter(onLine: (line: string) => void, maxBytes = Infinity): (chunk: Buffer) => boolean {
  let pending: Buffer[] = []
  let pendingBytes = 0
  return (chunk) => {
    let start = 0
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      if (pendingBytes + end - start > maxBytes) return false
      const last = chunk.subarray(start, end)
      const line = pending.length === 0 ? last : Buffer.concat([...pending, last])
      pending = []
      pendingBytes = 0
      start = end + 1
      onLine(line.toString())
    }
    if (start === chunk.length) return true
    pendingBytes += chunk.length - start
    if (pendingBytes > maxBytes) return false
    pending.push(chunk.subarray(start))
    return true
  }
}
