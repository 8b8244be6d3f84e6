import { clip, code, formatCount } from '../../domain/text.ts'

// The files in this folder return plain sentences with names marked by `code()`. Each report escapes them its own way.

const NAME_CHARS = 120

export function name(text: string): string {
  return code(clip(text, NAME_CHARS))
}

/** "`a`, `b` and `c`", or "`a`, `b`, `c` and 4 more". */
export function names(list: readonly string[], most = 3): string {
  const shown = list.slice(0, most).map(name)
  return series(list.length > most ? [...shown, `${formatCount(list.length - most)} more`] : shown)
}

export function series(parts: readonly string[]): string {
  return parts.length < 2 ? parts.join('') : `${parts.slice(0, -1).join(', ')} and ${parts.at(-1)}`
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1)
}

export function commit(sha: string): string {
  return name(/^[\da-f]{8,}$/.test(sha) ? sha.slice(0, 7) : sha)
}

/** Only a perfect share reads 100%, and only none reads 0%. */
export function percent(share: number): string {
  const value = share * 100
  if (value > 99.9 && value < 100) return '99.9%'
  if (value > 0 && value < 0.01) return 'under 0.01%'
  if (value > 0 && value < 10) return `${Number(value.toPrecision(value < 0.1 ? 1 : 2))}%`
  return `${value > 99 && value < 100 ? value.toFixed(1) : Math.round(value)}%`
}

/** To one decimal, and never 0% or 100% for a share that is neither. */
export function finePercent(share: number): string {
  if (share > 0 && share < 0.001) return 'under 0.1%'
  if (share < 1 && share > 0.999) return 'over 99.9%'
  return `${Number((share * 100).toFixed(1))}%`
}

/** "12.5 points". */
export function inPoints(difference: number): string {
  const size = Number((difference * 100).toFixed(1))
  return size === 1 ? '1 point' : `${size} points`
}

export function fraction({ passed, runs }: { passed: number; runs: number }): string {
  return `${formatCount(passed)}/${formatCount(runs)}`
}

/** "95% (380/400)". */
export function rate(row: { passed: number; runs: number; rate?: number | null }): string {
  if (row.runs === 0 || row.rate === null) return 'no runs'
  return `${percent(row.rate ?? row.passed / row.runs)} (${fraction(row)})`
}

/** A difference of two shares, in percentage points and without its sign. */
export function points(share: number): string {
  const value = Math.abs(share * 100)
  return String(Number(value.toFixed(value < 10 ? 1 : 0)))
}

function signedPoints(share: number): string {
  const size = points(share)
  return size === '0' ? size : `${share < 0 ? '−' : '+'}${size}`
}

/** "−33 (−40 to −26)". */
export function difference({ value, interval: [low, high] }: { value: number; interval: [number, number] }): string {
  return `${signedPoints(value)} (${signedPoints(low)} to ${signedPoints(high)})`
}

export function amount(value: number): string {
  return Math.abs(value) >= 100 ? formatCount(Math.round(value)) : String(Number(value.toPrecision(3)))
}

export function dollars(usd: number): string {
  return `$${usd > 0 && usd < 0.01 ? Number(usd.toPrecision(2)) : usd.toFixed(2)}`
}

export function cost(usd: number | null, knownUsd?: number): string {
  if (usd !== null) return dollars(usd)
  return knownUsd === undefined ? 'cost unknown' : `at least ${dollars(knownUsd)}`
}

export function duration(ms: number): string {
  if (ms < 1000) return `${amount(ms)} ms`
  return ms < 120_000 ? `${Number((ms / 1000).toFixed(1))} s` : `${Math.round(ms / 60_000)} min`
}

export function pValue(p: number): string {
  return p < 0.0001 ? 'p\u00A0<\u00A00.0001' : `p\u00A0=\u00A0${Number(p.toPrecision(2))}`
}

export function day(timestamp: string): string {
  return clip(timestamp.split('T')[0] ?? '', 20)
}
