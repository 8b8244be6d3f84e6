import type { Json } from './json.js';
import type { ToolCall, Usage } from './reply.js';
import type { Document, Environment } from './request.js';
/** A run as an oracle or an expression sees it. Evidence that the target did not supply is absent. */
export interface Observation {
    input?: Json;
    expected?: Json;
    environment: Environment;
    output?: Json;
    /** When a turn is checked: the calls up to and including that turn's. */
    tool_calls?: ToolCall[];
    messages?: Json[];
    /** What the model had been told so far: the system prompts, the tools' descriptions and the user's messages. */
    prompts?: string[];
    context?: Document[];
    state?: Json;
    events?: Json[];
    http_status?: number;
    finish_reasons?: string[];
    claims?: Record<string, Json>;
    usage?: Usage;
    latency_ms?: number;
    /** In a relation, where the other keys are the changed request's: the run before the change. */
    original?: Observation;
}
export type Evidence = Exclude<keyof Observation, 'environment'>;
