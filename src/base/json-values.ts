const entriesOf = (value: object) => Object.entries(value).filter(([, item]) => item !== undefined);

/** Whether two values are the same as JSON, in which the order of keys and undefined fields do not count. */
export function isSameJson(one: unknown, other: unknown): boolean {
  if (one === other) return true;
  if (typeof one !== 'object' || typeof other !== 'object' || !one || !other) return false;
  if (Array.isArray(one) && Array.isArray(other) && one.length !== other.length) return false;
  const entries = entriesOf(one);
  return (
    entries.length === entriesOf(other).length &&
    entries.every(([key, item]) => isSameJson(item, (other as Record<string, unknown>)[key]))
  );
}

/** The object without its undefined fields, or undefined if it has no others: links stay free of `{}`. */
export function withoutUnset<Fields extends object>(fields: Fields): Fields | undefined {
  const entries = entriesOf(fields);
  return entries.length > 0 ? (Object.fromEntries(entries) as Fields) : undefined;
}
