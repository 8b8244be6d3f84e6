import type { JsonObject } from './json.js';
import type { Usage } from './reply.js';
/** Dollars a million tokens. */
export interface Price {
    input: number;
    output: number;
    /** For input that the provider read from its cache. Default: `input`. */
    cached?: number;
}
export interface ModelSpec {
    provider: 'openai' | 'anthropic' | 'azure' | 'google' | 'vertex' | 'bedrock' | 'local';
    model: string;
    api?: 'chat' | 'responses';
    base_url?: string;
    api_key?: string;
    headers?: Record<string, string>;
    parameters?: JsonObject;
    price?: Price;
    /** These three hold where the model checks runs. A target has its own. */
    concurrency?: number;
    retries?: number;
    timeout_seconds?: number;
}
/** The tokens with their cost, which stays unknown without a price. */
export declare function priced(usage: Usage, price: Price | undefined): Usage;
