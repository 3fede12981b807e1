/** Chooses what the graph shows: the heaviest locks, each with its heaviest waiters and holders. */
import { Holder, holderOf, type Evidence } from '../../analysis/locks/claim';
import type { Contention } from '../../analysis/locks/contention';
import type { Deadlock } from '../../analysis/locks/deadlocks';
import { keyOf, type LockIndex } from '../../analysis/locks/lock-table';
import { blameOf, blockedBySlice, tallyBy, type Tally } from '../../analysis/locks/totals';
import { NO_WAIT, type Wait } from '../../analysis/locks/waits';
import type { Scope } from '../../analysis/scope';
import { MAX_DRAWN_LOCKS } from '../../base/lock-limits';
import { formatCount, plural } from '../../base/units';

/** Threads on each side of a lock. The rest share one node. */
const PARTIES = { folded: 2, unfolded: 12 };

/** Below this share of a lock's wait time, its hand-overs are not drawn. */
const NOTABLE_HAND_OVER = 0.1;

export interface GraphNode {
  id: string;
  /** `vague`: readers, a hand-over or an unknown owner. `rest`: the threads that are folded away. */
  kind: 'lock' | 'thread' | 'vague' | 'rest';
  label: string;
  detail: string;
  /** For a lock, and for the rest of its threads. */
  lockKey?: string;
  thread?: number;
}

export interface GraphEdge {
  from: string;
  to: string;
  role: 'waits' | 'holds';
  lock: LockIndex;
  /** A thread's index or a `Holder`; null for all that have no edge of their own. */
  party: number | null;
  ns: number;
  evidence: Evidence | null;
  inDeadlock: boolean;
}

export interface GraphChoice {
  drawn: number;
  unfolded: readonly string[];
  /** Drawn whatever its weight. */
  selected: LockIndex | undefined;
  /** Its lock, waiter and owner are drawn whatever their weight. */
  picked: Wait | undefined;
}

interface Party {
  party: number;
  ns: number;
  readNs: number;
}

const seat = (role: GraphEdge['role'], lock: LockIndex, party: number | null) =>
  `${role}:${lock}:${party}`;

/**
 * The seats in which a thread held one lock while it waited for another. Only there is it one node,
 * so that every path in the picture is a chain that really formed. Adds the locks that chains lead to.
 */
function chainSeats(contention: Contention, blockedNs: Float64Array, locks: Set<LockIndex>) {
  const { holders, waits } = contention;
  const seats = new Set<string>();
  const limit = Math.min(2 * locks.size, MAX_DRAWN_LOCKS + 1);
  for (const lock of locks) {
    const lostNs = new Map<number, Map<LockIndex, number>>();
    for (let slice = holders.first[lock]; slice < holders.end[lock]; slice++) {
      const holder = holderOf(holders.value[slice]);
      if (blockedNs[slice] === 0 || holder < 0) continue;
      const wait = contention.waitAt(
        holder,
        (holders.startNs(slice) + holders.endNs(lock, slice)) / 2,
      );
      if (wait === NO_WAIT || waits.lock[wait] === lock) continue;
      const byNext = lostNs.get(holder) ?? new Map<LockIndex, number>();
      lostNs.set(
        holder,
        byNext.set(waits.lock[wait], (byNext.get(waits.lock[wait]) ?? 0) + blockedNs[slice]),
      );
    }
    const heaviest = [...lostNs]
      .flatMap(([holder, byNext]) => Array.from(byNext, ([next, ns]) => ({ holder, next, ns })))
      .sort((a, b) => b.ns - a.ns)
      .slice(0, PARTIES.folded);
    for (const { holder, next } of heaviest) {
      if (locks.size < limit) locks.add(next);
      if (locks.has(next)) seats.add(seat('holds', lock, holder)).add(seat('waits', next, holder));
    }
  }
  return seats;
}

function waitersByLock(contention: Contention, scope: Scope, locks: Set<LockIndex>) {
  const { waits, schedule } = contention;
  const stride = schedule.threads.all.length + 1;
  const byLock = new Map(Array.from(locks, (lock): [LockIndex, Party[]] => [lock, []]));
  const pairOf = (wait: number) =>
    locks.has(waits.lock[wait]) ? waits.lock[wait] * stride + waits.thread[wait] + 1 : undefined;
  for (const { longest, allNs } of tallyBy(contention, scope, pairOf).values()) {
    byLock.get(waits.lock[longest])?.push({ party: waits.thread[longest], ns: allNs, readNs: 0 });
  }
  return byLock;
}

class GraphBuilder {
  readonly nodes = new Map<string, GraphNode>();
  readonly edges: GraphEdge[] = [];

  constructor(
    private readonly contention: Contention,
    private readonly chained: Set<string>,
    private readonly deadlocked: Set<string>,
    private readonly picked: Set<string>,
  ) {}

  addLock(lock: LockIndex, { contended, unfinished }: Tally): void {
    const entry = this.contention.locks[lock];
    const id = `lock:${lock}`;
    const detail = `${entry.kind}, ${plural(contended + unfinished, 'wait')}`;
    const label = this.contention.nameOf(lock);
    this.nodes.set(id, { id, kind: 'lock', label, detail, lockKey: keyOf(entry) });
  }

  addSide(role: GraphEdge['role'], lock: LockIndex, parties: Party[], room: number): void {
    const rest: Party[] = [];
    for (const [rank, party] of parties.toSorted((a, b) => b.ns - a.ns).entries()) {
      const hasRoom = rank < room || parties.length === room + 1 || party.party === Holder.HandOver;
      const own = seat(role, lock, party.party);
      if (!hasRoom && !this.chained.has(own) && !this.picked.has(own)) rest.push(party);
      else this.join(role, lock, this.partyNode(role, lock, party.party), party.party, [party]);
    }
    if (rest.length === 0) return;
    const label = `${formatCount(rest.length)} more`;
    const lockKey = keyOf(this.contention.locks[lock]);
    this.join(
      role,
      lock,
      { id: seat(role, lock, null), kind: 'rest', label, detail: '', lockKey },
      null,
      rest,
    );
  }

  private partyNode(role: GraphEdge['role'], lock: LockIndex, party: number): GraphNode {
    const { contention } = this;
    const { threads } = contention.schedule;
    const own = seat(role, lock, party);
    if (party < 0) {
      const label =
        role === 'waits' ? contention.waiterLabel(party) : contention.holderLabel(party);
      return { id: own, kind: 'vague', label, detail: '' };
    }
    const thread = threads.all[party];
    const id = this.chained.has(own) ? `thread:${party}` : own;
    const label = threads.nameOf(thread) || 'unnamed';
    return { id, kind: 'thread', label, detail: String(thread.tid), thread: party };
  }

  private join(
    role: GraphEdge['role'],
    lock: LockIndex,
    node: GraphNode,
    party: number | null,
    parts: Party[],
  ): void {
    const ns = parts.reduce((sum, part) => sum + part.ns, 0);
    const readNs = parts.reduce((sum, part) => sum + part.readNs, 0);
    const isKnown = role === 'holds' && party !== Holder.Unknown;
    const evidence = isKnown ? (readNs >= ns / 2 ? 'read' : 'inferred') : null;
    const [from, to] = role === 'waits' ? [node.id, `lock:${lock}`] : [`lock:${lock}`, node.id];
    const inDeadlock = this.deadlocked.has(seat(role, lock, party));
    this.nodes.set(node.id, node);
    this.edges.push({ from, to, role, lock, party, ns, evidence, inDeadlock });
  }
}

/** Deadlocks come first, then locks by weight. */
export function chooseGraph(
  contention: Contention,
  deadlocks: Deadlock[],
  scope: Scope,
  choice: GraphChoice,
) {
  const { waits } = contention;
  const tallies = tallyBy(contention, scope, (wait) =>
    contention.isCondition(wait) ? undefined : waits.lock[wait],
  );
  const links = deadlocks
    .filter(({ fromNs, toNs }) => fromNs < scope.range.toNs && toNs > scope.range.fromNs)
    .flatMap((deadlock) => deadlock.links)
    .slice(0, MAX_DRAWN_LOCKS);
  const heaviest = [...tallies].sort(([, a], [, b]) => b.allNs - a.allNs).map(([lock]) => lock);
  const locks = new Set(links.map(({ wait }) => waits.lock[wait]));
  for (const lock of heaviest) if (locks.size < choice.drawn) locks.add(lock);
  if (choice.selected !== undefined && tallies.has(choice.selected)) locks.add(choice.selected);
  const { picked } = choice;
  if (picked !== undefined && tallies.has(waits.lock[picked])) locks.add(waits.lock[picked]);
  const pickedSeats =
    picked === undefined
      ? []
      : [
          seat('waits', waits.lock[picked], waits.thread[picked]),
          seat('holds', waits.lock[picked], holderOf(waits.owner[picked])),
        ];

  const blockedNs = blockedBySlice(contention, scope);
  const deadlocked = new Set(
    links.flatMap(({ wait, claim }) => [
      seat('waits', waits.lock[wait], waits.thread[wait]),
      seat('holds', waits.lock[wait], holderOf(claim)),
    ]),
  );
  const chained = new Set([...chainSeats(contention, blockedNs, locks), ...deadlocked]);
  const builder = new GraphBuilder(contention, chained, deadlocked, new Set(pickedSeats));
  let drawn = 0;
  for (const [lock, waiters] of waitersByLock(contention, scope, locks)) {
    const tally = tallies.get(lock);
    if (!tally) continue;
    const isUnfolded = choice.unfolded.includes(keyOf(contention.locks[lock]));
    const room = isUnfolded ? PARTIES.unfolded : PARTIES.folded;
    const holders = blameOf(contention, blockedNs, lock)
      .filter(
        ({ holder, ns }) => holder !== Holder.HandOver || ns >= NOTABLE_HAND_OVER * tally.allNs,
      )
      .map((blame) => ({
        ...blame,
        party: blame.holder,
      }));
    builder.addLock(lock, tally);
    builder.addSide('waits', lock, waiters, room);
    builder.addSide('holds', lock, holders, room);
    drawn++;
  }
  return {
    nodes: [...builder.nodes.values()],
    edges: builder.edges,
    drawn,
    lockCount: tallies.size,
  };
}
