import type { Op } from '../../scenario/threads';
import { Hashmap } from './hashmap';
import type { LockSection } from './lock-simulation';
import { shardIndex, UNKNOWN_PID } from './shard';

export const HASHMAP_SHARDS = 8;

/**
 * perf's thread table as of Linux 6.12 (tools/perf/util/threads.c), as far as the comparison needs
 * it: what is searched and which locks are taken. References decide neither, so they are left out.
 */
export class HashmapTable {
  readonly counts = { lookups: 0, cacheHits: 0, nodesVisited: 0 };
  readonly maps = Array.from({ length: HASHMAP_SHARDS }, () => new Hashmap());
  private readonly lastMatch: (number | null)[] = this.maps.map(() => null);
  private readonly pidOf = new Map<number, number>();
  private sections: LockSection[] = [];

  /** The times that the op held a lock, in order. */
  apply(op: Op): LockSection[] {
    this.sections = [];
    if (op.op === 'remove') this.remove(op.tid);
    else if (op.op !== 'put') this.lookup(op.pid, op.tid, op.op === 'findnew');
    return this.sections;
  }

  private lookup(pid: number, tid: number, create: boolean): void {
    this.counts.lookups++;
    if (this.find(tid)) {
      if (this.pidOf.get(tid) !== UNKNOWN_PID) return;
    } else if (create) this.insert(tid);
    else return;
    this.pidOf.set(tid, pid);
    if (pid !== UNKNOWN_PID && pid !== tid) this.lookup(pid, pid, true);
  }

  /** threads__find: every success, even a cache hit, takes the write lock to set the cache. */
  private find(tid: number): boolean {
    const shard = shardIndex(tid, HASHMAP_SHARDS);
    const cached = this.lastMatch[shard] === tid;
    if (cached) this.counts.cacheHits++;
    this.sections.push({ shard, write: false, nodes: cached ? 0 : this.search(shard, tid) });
    if (!this.pidOf.has(tid)) return false;
    this.lastMatch[shard] = tid;
    this.sections.push({ shard, write: true, nodes: 0 });
    return true;
  }

  /** threads__findnew: adding searches the chain again, in case another worker won. */
  private insert(tid: number): void {
    const shard = shardIndex(tid, HASHMAP_SHARDS);
    const nodes = this.search(shard, tid) + this.maps[shard].add(tid);
    this.lastMatch[shard] = tid;
    this.sections.push({ shard, write: true, nodes, created: 1 });
  }

  private remove(tid: number): void {
    if (!this.pidOf.delete(tid)) return;
    const shard = shardIndex(tid, HASHMAP_SHARDS);
    if (this.lastMatch[shard] === tid) this.lastMatch[shard] = null;
    this.maps[shard].delete(tid);
    this.sections.push({ shard, write: true, nodes: 0, removed: 1 });
  }

  /** Counts the entries compared. Returns the pointers followed, which includes the bucket's. */
  private search(shard: number, tid: number): number {
    const compared = this.maps[shard].compared(tid);
    this.counts.nodesVisited += compared;
    return compared + 1;
  }
}
