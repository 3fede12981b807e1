import { groups } from 'd3';
import type { Capacity } from './capacity';
import { asPlain, type Layout } from './layout';
import { inTypedOrder, type Unit } from './unit';

/** As few blocks as can hold the units, since only those of one family can share a group. */
export function blocksOf(units: readonly Unit[]): Layout {
  return groups(inTypedOrder(units), ({ family }) => family).map(([, same]) => asPlain(...same));
}

const strain = (demand: number, room: number) =>
  (demand / room) ** 2 + 100 * Math.max(0, demand - room);

/** Adds to each window what `amount` more of one limit would cost there. */
function addStrain(added: Float64Array, windows: Int32Array, amount: number, room: number): void {
  for (let end = 0; end < added.length; end++) {
    added[end] += strain(windows[end] + amount, room) - strain(windows[end], room);
  }
}

function cheapestTurn(ring: readonly Unit[][], unit: Unit, added: Float64Array, width: number) {
  let cheapest = 0;
  let lowest = Infinity;
  for (let turn = 0; turn < ring.length; turn++) {
    const block = ring[turn];
    // A stranger to the block's family would make a turn of its own.
    let cost = block.length * 1e-3 + (block.length > 0 && block[0].family !== unit.family ? 10 : 0);
    for (let step = 0; step < width; step++) cost += added[(turn + step) % ring.length];
    if (cost >= lowest - 1e-9) continue;
    cheapest = turn;
    lowest = cost;
  }
  return cheapest;
}

/**
 * Deals the units, in the order given, into a ring of `turns` blocks, so that any `width` neighbours
 * are likely to fit together. If they do, every event gets width / turns.
 */
export function spread(units: readonly Unit[], capacity: Capacity, turns: number, width: number) {
  const { room } = capacity;
  const ring = Array.from({ length: turns }, (): Unit[] => []);
  // For each limit, the demand of the `width` blocks that end at each turn.
  const windows = room.map(() => new Int32Array(turns));
  const added = new Float64Array(turns);

  for (const unit of units) {
    const demand = capacity.demandOf(unit);
    added.fill(0);
    demand.forEach((amount, limit) => {
      if (amount > 0) addStrain(added, windows[limit], amount, room[limit]);
    });
    const turn = cheapestTurn(ring, unit, added, width);
    ring[turn].push(unit);
    demand.forEach((amount, limit) => {
      for (let step = 0; step < width; step++) windows[limit][(turn + step) % turns] += amount;
    });
  }
  return ring.flatMap(blocksOf);
}
