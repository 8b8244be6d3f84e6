const MIB = 1024 * 1024

/** Past one of these comes a quick refusal that names it. */
export const LIMITS = {
  fileBytes: 64 * MIB,
  /** Parsing YAML takes some twenty times its size in memory. */
  yamlBytes: 12 * MIB,
  cases: 100_000,
  depth: 100,
  aliasNodes: 1_000_000,
  runsPerCase: 10_000,
  replyBytes: 16 * MIB,
  checkMs: 1000,
} as const
