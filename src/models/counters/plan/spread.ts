import { groups } from 'd3';
import type { Capacity } from './capacity';
import { asPlain, type Layout } from './layout';
import { inTypedOrder, type Unit } from './unit';

/** As few blocks as can hold the units, since only those of one family can share a group. */
export function blocksOf(units: readonly Unit[]): Layout {
  return groups(inTypedOrder(units), ({ family }) => family).map(([, same]) => asPlain(...same));
}

/**
 * Deals the units into a ring of `turns` blocks, so that any `width` neighbours are likely to fit
 * together. If they do, every event gets width / turns.
 */
export function spread(units: readonly Unit[], capacity: Capacity, turns: number, width: number) {
  const { room } = capacity;
  const ring = Array.from({ length: turns }, (): Unit[] => []);
  // For each limit, the demand of the `width` blocks that end at each turn.
  const windows = room.map(() => new Int32Array(turns));
  const strain = (demand: number, limit: number) =>
    (demand / room[limit]) ** 2 + 100 * Math.max(0, demand - room[limit]);

  for (const unit of capacity.hardestFirst(units)) {
    const demand = capacity.demandOf(unit);
    const added = new Float64Array(turns);
    for (const [limit, amount] of demand.entries()) {
      for (let end = 0; amount > 0 && end < turns; end++) {
        added[end] +=
          strain(windows[limit][end] + amount, limit) - strain(windows[limit][end], limit);
      }
    }
    let best = { turn: 0, cost: Infinity };
    for (const [turn, block] of ring.entries()) {
      // A stranger to the block's family would make a turn of its own.
      let cost = block.length * 1e-3 + (block[0] && block[0].family !== unit.family ? 10 : 0);
      for (let step = 0; step < width; step++) cost += added[(turn + step) % turns];
      if (cost < best.cost - 1e-9) best = { turn, cost };
    }
    ring[best.turn].push(unit);
    for (const [limit, amount] of demand.entries()) {
      for (let step = 0; step < width; step++) windows[limit][(best.turn + step) % turns] += amount;
    }
  }
  return ring.flatMap(blocksOf);
}
