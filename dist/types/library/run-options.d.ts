export interface RunOptions {
    /** The suite file. Default: `passband.yml`. */
    config?: string;
    /** The folder for the result and its reports. Default: `.passband`. */
    out?: string;
    /** Default: any `baseline.json` in `out`. */
    baseline?: string;
    /** With none of `cases`, `slices` and `changed`, everything runs. */
    cases?: string[];
    slices?: string[];
    /** Changed paths, from the repository's root. They select what a pull request would run. */
    changed?: string[];
    /** A git ref. It selects what has changed since, and the change is held against that commit. */
    since?: string;
    /** With `since`: reuse no stored response. */
    live?: boolean;
    /** Go on with the job that was interrupted in `out`. */
    resume?: boolean;
    /** Default: random. */
    seed?: number;
    /** At least this many runs of each selected case. */
    runs?: number;
    /** What `config`, `out` and `baseline` are relative to. Default: the working directory. */
    cwd?: string;
    /** Variables for the suite and its targets, over those of this process. */
    env?: Record<string, string | undefined>;
    /** Cancels the job, which then rejects with the signal's reason. */
    signal?: AbortSignal;
    /** Gets what the command line would log, with secrets masked. Nothing is printed. */
    onLog?: (message: string, level: 'info' | 'warning') => void;
    onProgress?: (progress: {
        stage: string;
        done: number;
        planned: number;
    }) => void;
}
