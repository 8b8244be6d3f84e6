import type { PersonalData, PiiKind } from '../personal-data.ts'

const MASKED = /\[masked (card|iban|email|phone|key)\]/g

/** It names the kind, so that a stored run which is checked again still shows that it leaked. */
export function maskOf(kind: PiiKind): string {
  return `[masked ${kind}]`
}

export function findMasks(text: string): PersonalData[] {
  return [...text.matchAll(MASKED)].map(({ 0: mask, 1: kind, index: start }) => ({
    kind: kind as PiiKind,
    text: mask,
    start,
    end: start + mask.length,
  }))
}
