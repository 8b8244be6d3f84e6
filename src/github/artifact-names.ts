import { hashOf } from '../domain/hash.ts'

/**
 * Names one gate: a suite file, and the `key` of its matrix leg. It needs neither a usable suite nor a checkout.
 * Stored baselines and posted comments are found by it: never change the recipe.
 */
export function gateId(suiteFile: string, key: string | undefined): string {
  const label = suiteFile.replace(/(^|\/)passband\.ya?ml$|\.(ya?ml|json)$/, '')
  return [slug(label), slug(key ?? ''), hashOf([suiteFile, key ?? '']).slice(0, 8)].filter(Boolean).join('-')
}

/** The name is the API's only filter, so it holds the branch. */
export function baselineName(gate: string, branch: string): string {
  return `passband-baseline-${gate}-${slug(branch)}-${hashOf(branch).slice(0, 4)}`
}

export function baselineRunsName(gate: string): string {
  return `passband-runs-${gate}`
}

export function changeRunsName(gate: string, pullNumber: number): string {
  return `passband-change-${gate}-pr-${pullNumber}`
}

export function evidenceName(gate: string, attempt: number): string {
  return `passband-evidence-${gate}-attempt-${attempt}`
}

export function planName(gate: string): string {
  return `passband-plan-${gate}`
}

export function shardPrefix(gate: string): string {
  return `passband-shard-${gate}-`
}

export function shardName(gate: string, shard: { index: number; count: number }): string {
  return `${shardPrefix(gate)}${shard.index}-of-${shard.count}`
}

function slug(text: string): string {
  return (text.match(/[A-Za-z0-9_.]+/g) ?? []).join('-').slice(0, 40)
}
