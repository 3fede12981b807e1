import type { Op } from '../../scenario/threads';
import { LEFT, type Side, type TreeEvent } from './rb-tree';
import { type Lock, Shard, shardIndex, sideFor, type Thread, UNKNOWN_PID } from './shard';

export type Outcome = 'cached' | 'found' | 'created' | 'missing';

export interface Lookup {
  tid: number;
  shard: number;
  lock: Lock;
  outcome: Outcome;
  /** The tids compared on the way down. */
  path: number[];
}

export interface OpResult {
  result: Outcome | 'released' | 'dead' | 'freed' | 'ignored';
  refs: number;
  /** In order of entry, so a leader's comes second. */
  lookups: Lookup[];
}

/** One step of an op, reported just after it is taken. */
export type TableEvent =
  | TreeEvent<Thread>
  | { kind: 'lock' | 'removed' | 'ignored'; node?: undefined }
  | { kind: 'unlock'; node: Thread | undefined; outcome: Outcome }
  | { kind: 'cache-miss' | 'visit'; node: Thread; tid: number }
  | { kind: 'cache-hit' | 'match' | 'uncache' | 'bury' | 'put'; node: Thread }
  | { kind: 'leader'; node: Thread; learned: boolean }
  | { kind: 'leader-done'; node: Thread; leader: Thread };

export type Observer = (event: TableEvent, shard: Shard) => void;

export interface TableDesign {
  shards: number;
  lastMatch: boolean;
}

/** The script's references to threads of one tid, oldest first from `next`. */
interface HeldReferences {
  threads: Thread[];
  next: number;
}

/** perf's thread table as of Linux 6.1 (tools/perf/util/machine.c), and a script that uses it. */
export class ThreadTable {
  readonly shards: Shard[];
  /** Those of the op under way. */
  lookups: Lookup[] = [];
  private created = 0;
  private freed = 0;
  private readonly held = new Map<number, HeldReferences>();

  constructor(
    private readonly design: TableDesign,
    private readonly observe?: Observer,
  ) {
    this.shards = Array.from(
      { length: design.shards },
      (_, index) => new Shard(index, observe && ((event) => observe(event, this.shards[index]))),
    );
  }

  shardOf(tid: number): Shard {
    return this.shards[shardIndex(tid, this.shards.length)];
  }

  apply(op: Op): OpResult {
    this.lookups = [];
    if (op.op === 'put') return this.put(op.tid);
    if (op.op === 'remove') return this.remove(op.tid);
    return this.lockedLookup(op.pid, op.tid, op.op === 'findnew');
  }

  totals() {
    const sum = (of: (shard: Shard) => number) =>
      this.shards.reduce((total, shard) => total + of(shard), 0);
    return {
      lookups: sum((shard) => shard.lookups),
      cacheHits: sum((shard) => shard.cacheHits),
      nodesVisited: sum((shard) => shard.nodesVisited),
      created: this.created,
      freed: this.freed,
      live: sum((shard) => shard.tree.size),
      dead: sum((shard) => shard.dead.size),
    };
  }

  private lockedLookup(pid: number, tid: number, create: boolean): OpResult {
    const shard = this.shardOf(tid);
    shard.lock = create ? 'write' : 'read';
    this.observe?.({ kind: 'lock' }, shard);
    const thread = this.lookup(pid, tid, create);
    shard.lock = 'none';
    const [{ outcome }] = this.lookups;
    this.observe?.({ kind: 'unlock', node: thread, outcome }, shard);
    if (thread) this.hold(thread);
    return { result: outcome, refs: thread?.refs ?? 0, lookups: this.lookups };
  }

  /** ____machine__findnew_thread. The caller gets a reference. */
  private lookup(pid: number, tid: number, create: boolean): Thread | undefined {
    const shard = this.shardOf(tid);
    const lookup: Lookup = {
      tid,
      shard: shard.index,
      lock: shard.lock,
      outcome: 'missing',
      path: [],
    };
    this.lookups.push(lookup);
    shard.lookups++;
    const known = this.checkCache(shard, lookup) ?? this.walk(shard, lookup);
    if (known) {
      this.updatePid(known, pid);
      known.refs++;
      return known;
    }
    if (!create) return undefined;
    lookup.outcome = 'created';
    return this.create(shard, pid, tid);
  }

  private checkCache(shard: Shard, lookup: Lookup): Thread | undefined {
    const node = shard.lastMatch;
    if (!node) return undefined;
    if (node.tid !== lookup.tid) {
      shard.lastMatch = null;
      this.observe?.({ kind: 'cache-miss', node, tid: lookup.tid }, shard);
      return undefined;
    }
    lookup.outcome = 'cached';
    shard.cacheHits++;
    this.observe?.({ kind: 'cache-hit', node }, shard);
    return node;
  }

  private walk(shard: Shard, lookup: Lookup): Thread | undefined {
    const { tid } = lookup;
    for (let node = shard.tree.root; node; node = node.children[sideFor(tid, node)]) {
      lookup.path.push(node.tid);
      shard.nodesVisited++;
      if (node.tid === tid) {
        lookup.outcome = 'found';
        this.cache(shard, node);
        this.observe?.({ kind: 'match', node }, shard);
        return node;
      }
      this.observe?.({ kind: 'visit', node, tid }, shard);
    }
    return undefined;
  }

  private create(shard: Shard, pid: number, tid: number): Thread {
    let parent: Thread | null = null;
    let side: Side = LEFT;
    for (let node = shard.tree.root; node; node = node.children[side]) {
      parent = node;
      side = sideFor(tid, node);
    }
    const thread: Thread = {
      serial: this.created++,
      tid,
      pid,
      refs: 1,
      red: true,
      parent: null,
      children: [null, null],
    };
    shard.tree.insert(thread, parent, side);
    this.joinLeader(thread, false);
    thread.refs++;
    this.cache(shard, thread);
    return thread;
  }

  private updatePid(thread: Thread, pid: number): void {
    if (thread.pid !== UNKNOWN_PID) return;
    thread.pid = pid;
    this.joinLeader(thread, true);
  }

  /** Takes no lock of its own, even where the leader lives in another shard. */
  private joinLeader(node: Thread, learned: boolean): void {
    const { pid, tid } = node;
    if (pid === UNKNOWN_PID || pid === tid) return;
    this.observe?.({ kind: 'leader', node, learned }, this.shardOf(tid));
    const leader = this.lookup(pid, pid, true)!;
    leader.refs--;
    this.observe?.({ kind: 'leader-done', node, leader }, this.shardOf(pid));
  }

  private cache(shard: Shard, thread: Thread): void {
    if (this.design.lastMatch) shard.lastMatch = thread;
  }

  private hold(thread: Thread): void {
    const held = this.held.get(thread.tid);
    if (held) held.threads.push(thread);
    else this.held.set(thread.tid, { threads: [thread], next: 0 });
  }

  private put(tid: number): OpResult {
    const held = this.held.get(tid);
    if (!held) return this.ignore(tid);
    const thread = held.threads[held.next++];
    if (held.next === held.threads.length) this.held.delete(tid);
    return this.dropReference(thread, 'released');
  }

  private remove(tid: number): OpResult {
    const shard = this.shardOf(tid);
    const node = shard.peek(tid);
    if (!node) return this.ignore(tid);
    if (shard.lastMatch === node) {
      shard.lastMatch = null;
      this.observe?.({ kind: 'uncache', node }, shard);
    }
    shard.lock = 'write';
    this.observe?.({ kind: 'lock' }, shard);
    shard.tree.erase(node);
    shard.dead.add(node);
    this.observe?.({ kind: 'bury', node }, shard);
    const result = this.dropReference(node, 'dead');
    shard.lock = 'none';
    this.observe?.({ kind: 'removed' }, shard);
    return result;
  }

  private dropReference(node: Thread, ifAlive: 'released' | 'dead'): OpResult {
    const shard = this.shardOf(node.tid);
    if (--node.refs === 0) {
      shard.dead.delete(node);
      this.freed++;
    }
    this.observe?.({ kind: 'put', node }, shard);
    return { result: node.refs === 0 ? 'freed' : ifAlive, refs: node.refs, lookups: [] };
  }

  private ignore(tid: number): OpResult {
    this.observe?.({ kind: 'ignored' }, this.shardOf(tid));
    return { result: 'ignored', refs: 0, lookups: [] };
  }
}

export type Totals = ReturnType<ThreadTable['totals']>;
