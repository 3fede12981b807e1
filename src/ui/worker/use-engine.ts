import type { Area, Arguments, Method, Result } from '../../engine/areas';
import { callEngine } from './model-engine';
import { useAnswer, type Answer } from './use-answer';

/** `useEngine('assign', 'steps', [scenario])`. Arguments are compared by identity; null asks nothing. */
export function useEngine<A extends Area, M extends Method<A>>(
  area: A,
  method: M,
  args: Arguments<A, M> | null,
): Answer<Arguments<A, M>, Result<A, M>> {
  return useAnswer(args, (asked) => callEngine(area, method, ...asked));
}
