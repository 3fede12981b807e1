import { type Constraint, countersOf, lowestBit } from './constraint';
import { Matching } from './matching';

export interface Optimum {
  placed: number;
  /** Each event's counter, or NO_COUNTER for one that is left out. */
  counters: number[];
}

/** Every subset of `starts` in which no two pairs would share a counter. */
function* pairLayouts(starts: number): Generator<number, void, void> {
  if (starts === 0) return yield 0;
  const start = 1 << lowestBit(starts);
  for (const rest of pairLayouts(starts & ~(start * 3))) yield start | rest;
  yield* pairLayouts(starts & ~start);
}

/** The most events that fit at once. Once the places of the pairs are chosen, it is a matching. */
export function optimum(constraints: readonly Constraint[], gpmax: number): Optimum {
  const starts = constraints.reduce((mask, { pair, general }) => (pair ? mask | general : mask), 0);
  let best: Optimum = { placed: -1, counters: [] };
  for (const layout of pairLayouts(starts)) {
    const singles = ~(layout | (layout << 1));
    const allowed = constraints.map(({ general, fixed, pair }) =>
      countersOf({ general: general & (pair ? layout : singles), fixed }),
    );
    const { size, counters } = new Matching(allowed, gpmax);
    if (size > best.placed) best = { placed: size, counters };
    if (size === constraints.length) break;
  }
  return best;
}
