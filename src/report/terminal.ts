import type { Result } from '../domain/result.ts'

export function renderTerminal(result: Result, { out }: { color: boolean; out: string }): string {
  return `${result.verdict} (seed ${result.seed}). Reports are in ${out}`
}
