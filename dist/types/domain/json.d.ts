/** A whole number is a `bigint` exactly when it is past 2^53, where a `number` would lose digits. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;
export interface JsonObject {
    [key: string]: Json;
}
type Replacer = (key: string, value: unknown) => unknown;
export declare function isObject(value: unknown): value is JsonObject;
/** The number that this text spells, with all its digits if it is whole. */
export declare function numberOf(text: string): number | bigint;
/** The value of JSON text, or `undefined` if it is not JSON. Use it in place of `JSON.parse`, which rounds long ids. */
export declare function parseJson(text: string): Json | undefined;
/** The list or object in a text such as a call's arguments, if it is JSON. */
export declare function embeddedJson(text: string): Json | undefined;
/** A value as JSON text. Use it in place of `JSON.stringify`, which throws on a `bigint`. */
export declare function jsonText(value: unknown, indent?: number, replacer?: Replacer): string;
/** A copy of a value as JSON holds it: without what is `undefined`. */
export declare function jsonCopy<Copy = Json>(value: unknown): Copy;
/** JSON text for a reader that uses `JSON.parse`: a whole number that it would round goes as text. */
export declare function jsonTextForJavaScript(value: unknown): string;
/** JSON text with sorted keys, so that equal values give equal text. */
export declare function canonicalJson(value: unknown): string;
/** A string as it is, and any other value as JSON. */
export declare function asText(value: unknown): string;
export {};
