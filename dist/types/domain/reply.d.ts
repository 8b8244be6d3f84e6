import type { Json } from './json.js';
import type { Document } from './request.js';
export interface ToolCall {
    name: string;
    arguments: Json;
    /** The trace did not capture them, so no check on them can pass. */
    arguments_unknown?: true;
    result?: Json;
    /** Present only if the call failed. */
    error?: Json;
    latency_ms?: number;
    /** Which response of the model asked for it, where `messages` do not tell. Calls that share it were asked for at once. */
    step?: number;
}
/** An absent figure is unknown, not zero. */
export interface Usage {
    input_tokens?: number;
    /** With the tokens of reasoning. */
    output_tokens?: number;
    /** The part of `input_tokens` that the provider read from its cache. Absent if there was none. */
    cached_tokens?: number;
    cost_usd?: number;
}
/** A system prompt as the model was sent it or, with `tool`, the description of that tool. */
export interface Prompt {
    tool?: string;
    text: string;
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
    /** Each distinct one that passed the gateway, or that a `model` target sent. */
    prompts?: Prompt[];
    /** What a `model` target thought before it answered. */
    reasoning?: string;
}
/** The sum of two usages. A figure that one of them lacks stays unknown. */
export declare function addUsage(a: Usage | undefined, b: Usage | undefined): Usage | undefined;
export declare function distinctPrompts(prompts: Prompt[]): Prompt[];
/** How the model's last response ended. */
export declare function stoppedBy({ finish_reasons: reasons, }: Reply): 'the token limit' | 'a content filter' | 'the model' | undefined;
