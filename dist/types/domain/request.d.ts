import type { Json, JsonObject } from './json.js';
/** A frozen or retrieved document. Other keys, such as `score`, pass through. */
export interface Document extends JsonObject {
    id: string;
    text: string;
}
export interface Environment {
    model?: string;
    parameters?: JsonObject;
    /** The time that `world.now()` gives, in ISO 8601. */
    clock?: string;
    /** Free data for the target. */
    vars?: JsonObject;
    /** Default: `live`. */
    mode?: 'live' | 'replay_dependencies' | 'replay';
    /** The file that is replayed, relative to the suite. */
    recording?: string;
}
export interface TextMessage {
    role: 'user' | 'assistant';
    content: string;
}
/** What a target is asked. */
export interface Request<Input = Json> {
    case_id: string;
    /** Counts from 1 for each case. */
    run: number;
    seed: number;
    input: Input;
    environment: Environment;
    context?: Document[];
    /** The target's `prompt`, filled in from `input`: text, or a conversation. */
    prompt?: string | {
        role: string;
        content: string;
    }[];
    /** In a conversation: the turn, from 1; the run's session id; and the texts so far, ending with this turn's. */
    turn?: number;
    session?: string;
    messages?: TextMessage[];
}
