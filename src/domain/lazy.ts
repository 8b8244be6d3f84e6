/** Builds a value on first use, so that a job that never needs it does not pay for it at start-up. */
export function lazy<Value>(build: () => Value): () => Value {
  let value: Value | undefined
  return () => (value ??= build())
}

/** Works a value out once for each object, and keeps it for as long as the object lives. */
export function oncePer<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>()
  return (key) => {
    const value = known.get(key) ?? compute(key)
    known.set(key, value)
    return value
  }
}
