import { convolveAll, convolveCopies, trimmed } from './convolve.ts'

/** `count` independent values from 0 up, each with these log-chances. */
export interface Term {
  logMass: readonly number[]
  count: number
}

interface Tilted {
  mass: Float64Array
  /** The logarithm of the mean of `exp(tilt * x)`. */
  logScale: number
  mean: number
  variance: number
}

/**
 * The chances that a sum of many terms is at least, and at most, `observed`. Weighting each value by `exp(tilt * x)`
 * moves the bulk of the sum to `observed`. There the far ends can be dropped, however small the tail is, and the
 * weight is taken out again afterwards. The result is exact to rounding.
 */
export function tiltedTails(terms: readonly Term[], observed: number): { atLeast: number; atMost: number } {
  const tilt = tiltTowards(terms, observed)
  let logScale = -tilt * observed
  const parts = terms.map(({ logMass, count }) => {
    const term = tilted(logMass, tilt)
    logScale += count * term.logScale
    return convolveCopies(trimmed(0, term.mass), count)
  })
  const { start, mass } = convolveAll(parts)

  const outwards = tilt >= 0 ? 1 : -1
  const at = observed - start
  let beyond = 0
  for (let i = at + outwards; i >= 0 && i < mass.length; i += outwards) {
    beyond += mass[i]! * Math.exp(-tilt * (i - at))
  }
  const outer = Math.min(1, Math.exp(logScale + Math.log(beyond + mass[at]!)))
  const inner = 1 - Math.exp(logScale + Math.log(beyond))
  return tilt >= 0 ? { atLeast: outer, atMost: inner } : { atLeast: inner, atMost: outer }
}

function tilted(logMass: readonly number[], tilt: number): Tilted {
  let peak = -Infinity
  for (let x = 0; x < logMass.length; x++) peak = Math.max(peak, logMass[x]! + tilt * x)
  const mass = new Float64Array(logMass.length)
  let total = 0
  for (let x = 0; x < mass.length; x++) {
    mass[x] = Math.exp(logMass[x]! + tilt * x - peak)
    total += mass[x]!
  }
  let mean = 0
  for (let x = 0; x < mass.length; x++) {
    mass[x]! /= total
    mean += x * mass[x]!
  }
  let variance = 0
  for (let x = 0; x < mass.length; x++) variance += (x - mean) ** 2 * mass[x]!
  return { mass, logScale: peak + Math.log(total), mean, variance }
}

/** A tilt that brings the mean within about a standard deviation of `observed`: Newton's method, kept in bounds. */
function tiltTowards(terms: readonly Term[], observed: number): number {
  let low = -60
  let high = 60
  let tilt = 0
  for (let step = 0; step < 100; step++) {
    let gap = observed
    let variance = 0
    for (const { logMass, count } of terms) {
      const term = tilted(logMass, tilt)
      gap -= count * term.mean
      variance += count * term.variance
    }
    if (Math.abs(gap) <= Math.max(0.5, Math.sqrt(variance))) break
    if (gap > 0) low = tilt
    else high = tilt
    const next = tilt + gap / variance
    tilt = next > low && next < high ? next : (low + high) / 2
  }
  return tilt
}
