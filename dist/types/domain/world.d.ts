import type { Json, JsonObject } from './json.js';
import type { Price } from './model.js';
export type ToolFault = 'rate_limit' | 'error' | 'timeout' | 'empty' | 'malformed';
/** What a simulated tool does on one call. A `fault` comes before a result. */
export interface ToolBehaviour {
    result?: Json;
    /** A result whose `{{ }}` are filled in. */
    result_template?: Json;
    fault?: ToolFault;
    message?: string;
    /** New values for keys of the state, as templates. */
    set?: JsonObject;
}
export interface ToolRule extends ToolBehaviour {
    args?: JsonObject;
    if?: string;
}
export interface Precondition {
    after?: string;
    expr?: string;
    message?: string;
}
/** A simulated tool. */
export interface ToolSpec extends ToolBehaviour {
    description?: string;
    parameters?: JsonObject;
    /** Limits `fault` to these calls, counted from 1. */
    fault_at?: number | number[];
    when?: ToolRule[];
    sequence?: ToolBehaviour[];
    requires?: Precondition[];
    /** The first values of keys of the state, which all the tools share. */
    state?: JsonObject;
}
/** One reply of a scripted model. */
export interface ScriptStep {
    text?: string;
    /** Arguments that are a string are sent as they are, so that they can be malformed. */
    tool_calls?: {
        name: string;
        arguments?: Json;
    }[];
    truncated?: boolean;
    error?: {
        status: number;
        message?: string;
    };
    times?: number;
}
export declare const PROVIDERS: readonly ['openai', 'anthropic', 'azure', 'gemini', 'ollama', 'bedrock'];
export type Provider = (typeof PROVIDERS)[number];
/** The loopback proxy between an application and its model. */
export interface GatewaySpec {
    upstreams?: Partial<Record<Provider, string>>;
    /** By model. */
    prices?: Record<string, Price>;
    /** The replies of a scripted model, in order. */
    script?: (string | ScriptStep)[];
    replay?: {
        ignore_fields?: string[];
        ignore_patterns?: string[];
        max_age_days?: number;
    };
}
/** A target's second argument. */
export interface World {
    /** Calls a simulated tool. The call enters the trace by itself. */
    tool(name: string, args?: Json): Promise<Json>;
    /** The case's `environment.clock`, or else the real time. */
    now(): Date;
}
