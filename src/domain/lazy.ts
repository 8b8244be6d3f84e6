/** Builds a value on first use, so that a job that never needs it does not pay for it at start-up. */
export function lazy<Value>(build: () => Value): () => Value {
  let value: Value | undefined
  return () => (value ??= build())
}
