import type { Json } from './json.js';
import type { Document } from './request.js';
export interface ToolCall {
    name: string;
    arguments: Json;
    result?: Json;
    /** Present only if the call failed. */
    error?: Json;
    latency_ms?: number;
}
/** An absent figure is unknown, not zero. */
export interface Usage {
    input_tokens?: number;
    output_tokens?: number;
    cost_usd?: number;
}
/** What a target answers. An absent key is missing evidence; an empty list is evidence. */
export interface Reply {
    output?: Json;
    /** An OpenAI or Anthropic conversation, as the target gave it. */
    messages?: Json[];
    tool_calls?: ToolCall[];
    context?: Document[];
    state?: Json;
    /** What the application emitted: names, or objects with a `name` or `type`. */
    events?: Json[];
    http_status?: number;
    finish_reasons?: string[];
    usage?: Usage;
    /** Model, prompt hash, index version and the like. */
    fingerprint?: Record<string, string>;
}
/** The sum of two usages. A figure that one of them lacks stays unknown. */
export declare function addUsage(a: Usage | undefined, b: Usage | undefined): Usage | undefined;
