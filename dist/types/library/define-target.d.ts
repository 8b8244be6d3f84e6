import type { Json } from '../domain/json.js';
import type { Reply } from '../domain/reply.js';
import type { Request } from '../domain/request.js';
import type { World } from '../domain/world.js';
/** Lets a library's own objects stand where the reply has JSON: they are converted on the way out. */
type Returned = Omit<Reply, 'output' | 'messages' | 'state'> & {
    output?: unknown;
    messages?: readonly unknown[];
    state?: unknown;
};
type Answer = Returned | string | number | boolean | readonly unknown[] | AsyncIterable<string>;
/** What a `module` target exports. Return an object as `{ output }`, so that the reply's keys are checked. */
export type TargetFunction<Input = Json> = (request: Request<Input>, world: World) => Answer | Promise<Answer>;
/** Types a `module` target. `Input` is the shape of the cases' `input`. */
export declare function defineTarget<Input = Json>(target: TargetFunction<Input>): TargetFunction<Input>;
export {};
