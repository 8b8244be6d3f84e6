export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
    [key: string]: Json;
}
export declare function isObject(value: unknown): value is JsonObject;
/** JSON text with sorted keys, so that equal values give equal text. */
export declare function canonicalJson(value: unknown): string;
/** The value of JSON text, or `undefined` if it is not JSON. */
export declare function parseJson(text: string): Json | undefined;
/** A string as it is, and any other value as JSON. */
export declare function asText(value: unknown): string;
