import type { Progress } from '../domain/host.ts'
import { formatCount } from '../domain/text.ts'

const BAR_CELLS = 24
const REDRAW_MS = 80
const LOG_EVERY_MS = 30_000

export interface ProgressLine {
  show(progress: Progress): void
  clear(): void
}

/** A bar that redraws itself on a terminal. A log gets a line every half minute instead. */
export function progressLine(stream: NodeJS.WriteStream): ProgressLine {
  let shownAt = stream.isTTY ? -Infinity : performance.now()
  let visible = false
  return {
    show({ stage, done, planned }) {
      const now = performance.now()
      if (now - shownAt < (stream.isTTY ? REDRAW_MS : LOG_EVERY_MS)) return
      shownAt = now
      const text = `${stage}: ${formatCount(done)} of ${formatCount(planned)}`
      if (!stream.isTTY) return void stream.write(`${text}\n`)
      const filled = planned > 0 ? Math.min(BAR_CELLS, Math.round((BAR_CELLS * done) / planned)) : 0
      stream.write(
        `\r\u001B[K${`${'█'.repeat(filled)}${'░'.repeat(BAR_CELLS - filled)} ${text}`.slice(0, (stream.columns || 80) - 1)}`,
      )
      visible = true
    },
    clear() {
      if (visible) stream.write('\r\u001B[K')
      visible = false
    },
  }
}
