import { useShallow } from 'zustand/shallow';

/**
 * A scenario without the optional fields that a computation does not need. It stays the same object
 * while only those change, so the worker is not asked again.
 */
export function useWithout<Fields extends object>(scenario: Fields, ...keys: (keyof Fields)[]) {
  const without = useShallow((whole: Fields) => {
    const rest = { ...whole };
    for (const key of keys) delete rest[key];
    return rest;
  });
  return without(scenario);
}
