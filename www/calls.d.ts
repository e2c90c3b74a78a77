// Types for the calls that `calls!` declares in src/web. A call and its answer are each an object with one key.

export type Names<Calls> = Calls extends unknown ? keyof Calls : never;
export type Arguments<Calls, Name extends PropertyKey> = Extract<Calls, Record<Name, unknown>>[Name];
export type Value<Answers, Name extends PropertyKey> = Extract<Answers, Record<Name, unknown>>[Name];
