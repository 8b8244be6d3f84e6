export interface Progress {
  /** What the runs are for, such as "first runs". */
  stage: string
  done: number
  planned: number
}

/** Where to fetch a commit that the clone's own credentials cannot. */
export interface Remote {
  url: string
  token: string
}

/** The world outside, as an entry hands it to the library. Nothing else reads the environment or prints. */
export interface Host {
  cwd: string
  env: Readonly<Record<string, string | undefined>>
  /** The folder that holds the programs which child processes run: `dist/`. */
  runtimeDir: string
  /** Aborts when the job is cancelled. */
  signal: AbortSignal
  remote?: Remote | undefined
  /** The Node that runs the user's code, if it is not the one that runs Passband. */
  node?(): string | undefined
  now(): Date
  info(message: string): void
  warn(message: string): void
  progress(progress: Progress): void
}

/** The host as a suite's targets, oracles and models have it: the suite's `.env` files fill what is not set. */
export function hostFor({ env }: { env?: Record<string, string> }, host: Host): Host {
  const unset = Object.entries(env ?? {}).filter(([name]) => host.env[name] === undefined)
  return unset.length === 0 ? host : { ...host, env: { ...host.env, ...Object.fromEntries(unset) } }
}
