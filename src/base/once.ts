/** A value that is worked out when it is first needed. */
export function once<Value>(make: () => Value): () => Value {
  let made: { value: Value } | undefined;
  return () => (made ??= { value: make() }).value;
}

/** Keeps the latest value for as long as its key stays the same. */
export function latest<Value>() {
  let kept: { owner: object; key: string; value: Value } | undefined;
  return (owner: object, parts: unknown, make: () => Value): Value => {
    const key = JSON.stringify(parts);
    if (kept?.owner !== owner || kept.key !== key) {
      // The old one may be large, and must not stay while the new one is made.
      kept = undefined;
      kept = { owner, key, value: make() };
    }
    return kept.value;
  };
}
