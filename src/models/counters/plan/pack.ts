import { randomLcg, shuffler } from 'd3';

const REPACKINGS = 30;
/** Tests of whether things fit, in each of the two searches. */
const MOST_TESTS = 20_000;

export interface Packing<Thing> {
  bins: Thing[][];
  /** No packing has fewer bins, provided that what fits still fits with a thing taken out. */
  fewest: boolean;
}

interface Goal<Thing> {
  fits: (things: Thing[]) => boolean;
  /** There is no need to look for fewer bins than this. */
  atLeast: number;
  hasBudget: () => boolean;
}

function addToFirst<Thing>(bins: Thing[][], thing: Thing, { fits }: Goal<Thing>): void {
  for (let at = 0; at < bins.length; at++) {
    bins[at].push(thing);
    if (fits(bins[at])) return;
    bins[at].pop();
  }
  bins.push([thing]);
}

function firstFit<Thing>(things: readonly Thing[], goal: Goal<Thing>): Thing[][] {
  const bins: Thing[][] = [];
  for (const thing of things) addToFirst(bins, thing, goal);
  return bins;
}

/** First fit over the bins of the last packing in another order is never worse, and often better. */
function repack<Thing>(first: Thing[][], goal: Goal<Thing>): Thing[][] {
  const shuffle = shuffler(randomLcg(0.5));
  let bins = first;
  for (let round = 0; round < REPACKINGS && bins.length > goal.atLeast; round++) {
    if (!goal.hasBudget()) break;
    const next = firstFit((round % 2 ? shuffle([...bins]) : bins.toReversed()).flat(), goal);
    if (next.length <= bins.length) bins = next;
  }
  return bins;
}

function branchAndBound<Thing>(things: readonly Thing[], known: Thing[][], goal: Goal<Thing>) {
  const best: Packing<Thing> = { bins: known, fewest: true };
  const bins: Thing[][] = [];
  const place = (next: number): void => {
    if (bins.length >= best.bins.length || best.bins.length <= goal.atLeast) return;
    if (next === things.length) return void (best.bins = bins.map((bin) => [...bin]));
    if (!goal.hasBudget()) return void (best.fewest = false);
    for (const bin of bins) {
      bin.push(things[next]);
      if (best.fewest && goal.fits(bin)) place(next + 1);
      bin.pop();
    }
    bins.push([things[next]]);
    place(next + 1);
    bins.pop();
  };
  place(0);
  return best;
}

function withTestLimit<Thing>(goal: Goal<Thing>): Goal<Thing> {
  let tests = 0;
  return {
    ...goal,
    fits(things) {
      tests++;
      return goal.fits(things);
    },
    hasBudget: () => tests < MOST_TESTS && goal.hasBudget(),
  };
}

/**
 * Puts the things, each of which fits alone, in as few bins as it can find. Neighbours stay
 * together where that costs no bin.
 */
export function pack<Thing>(
  things: readonly Thing[],
  hardestFirst: readonly Thing[],
  goal: Goal<Thing>,
): Packing<Thing> {
  const inOrder = firstFit(things, goal);
  if (inOrder.length <= goal.atLeast) return { bins: inOrder, fewest: true };
  const repacked = repack(firstFit(hardestFirst, goal), withTestLimit(goal));
  const known = repacked.length < inOrder.length ? repacked : inOrder;
  return branchAndBound(hardestFirst, known, withTestLimit(goal));
}
