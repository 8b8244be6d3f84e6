export interface Place {
    /** Absolute, until a report makes it relative. */
    file: string;
    line?: number;
    column?: number;
}
/** A user's mistake: where it is, what is wrong, and what to do. */
export interface Problem {
    place?: Place;
    message: string;
    remedy: string;
}
/** A mistake inside a value. The loader turns the path of keys into a place. */
export interface Issue {
    path: (string | number)[];
    message: string;
    remedy: string;
}
/** The suite, a flag or a named file is unusable. Entries print the problems, with no stack trace, and exit 2. */
export declare class UsageError extends Error {
    readonly problems: Problem[];
    constructor(problems: Problem | Problem[]);
}
export declare function formatProblem({ place, message, remedy }: Problem, showFile?: (file: string) => string): string;
export declare function messageOf(error: unknown): string;
