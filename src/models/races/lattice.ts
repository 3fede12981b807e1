import type { Future } from './explorer';
import { type Actor, ACTORS } from './race';

/** A move by `actor`, made when A has made `a` moves and B has made `b`. */
export interface LatticeEdge {
  a: number;
  b: number;
  actor: Actor;
  /** The complete runs that include it, and how many of them go wrong. */
  runs: number;
  bad: number;
}

/** Every interleaving at once, as paths on a grid. */
export function latticeOf<State>(start: Future<State>): LatticeEdge[] {
  const edges = new Map<string, LatticeEdge>();
  // For each state: the ways to reach it, by the number of moves that A has made.
  let front = new Map([[start, new Map([[0, 1]])]]);
  for (let depth = 0; front.size > 0; depth++) {
    const reached: typeof front = new Map();
    for (const [future, waysByA] of front) {
      for (const actor of ACTORS) {
        const after = future.next[actor];
        if (!after) continue;
        const waysAfter = reached.get(after) ?? new Map<number, number>();
        reached.set(after, waysAfter);
        for (const [a, ways] of waysByA) {
          const key = `${a} ${depth} ${actor}`;
          const edge = edges.get(key) ?? { a, b: depth - a, actor, runs: 0, bad: 0 };
          edge.runs += ways * after.runs;
          edge.bad += ways * after.bad;
          edges.set(key, edge);
          const nextA = actor === 'A' ? a + 1 : a;
          waysAfter.set(nextA, (waysAfter.get(nextA) ?? 0) + ways);
        }
      }
    }
    front = reached;
  }
  return [...edges.values()];
}
