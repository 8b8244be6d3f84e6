import type { Json } from '../domain/json.js';
import type { Evidence, Observation } from '../domain/observation.js';
/** Whether the oracle matches. A failure shows the `reason`, and the two values side by side. */
export type OracleAnswer = boolean | {
    pass: boolean;
    reason?: string;
    expected?: Json;
    observed?: Json;
    detail?: string;
};
export interface OracleDefinition<Options = Json, Needed extends Evidence = never> {
    /** Without this evidence the outcome is `error`, and `check` is not called. */
    needs?: readonly Needed[];
    /** Parses the property's `options`. A zod schema will do. */
    options?: {
        parse(options: unknown): Options;
    };
    check(run: Observation & Required<Pick<Observation, Needed>>, options: Options): OracleAnswer | Promise<OracleAnswer>;
}
/** Types an oracle of your own. Export it, and name its file in a property with `oracle: custom`. */
export declare function defineOracle<Options = Json, Needed extends Evidence = never>(definition: OracleDefinition<Options, Needed>): OracleDefinition<Options, Needed>;
