import { UNKNOWN_TID } from '../../trace/trace';
import type { LockKind } from './lock-kinds';

/** A position in `LockTable.all`. */
export type LockIndex = number;

export interface Lock {
  readonly index: LockIndex;
  /** The halves of its address, as the events' slots hold them. */
  readonly high: number;
  readonly low: number;
  kind: LockKind;
  /** A futex's process, or UNKNOWN_TID. */
  pid: number;
  isMmapLock: boolean;
  /** An excerpt has the name, and no kallsyms. */
  symbol?: string;
}

export const wordOf = (high: number, low: number) =>
  (BigInt(high >>> 0) << 32n) | BigInt(low >>> 0);

export const addressOf = ({ high, low }: Lock) => `0x${wordOf(high, low).toString(16)}`;

/** Where a file hides addresses, one `Lock` at address 0 stands for all locks of a kind. */
export const hasAddress = ({ high, low }: Lock) => high !== 0 || low !== 0;

/** Names a lock in links, where its index would not last. */
export const keyOf = (lock: Lock) =>
  (hasAddress(lock) ? addressOf(lock) : lock.kind) + (lock.pid > 0 ? `@${lock.pid}` : '');

export const isFutex = ({ kind }: Lock) => kind === 'futex' || kind === 'condition';

/** A map with 64-bit keys, which needs no BigInt or string for a look-up. */
export class WordMap<Value> {
  private readonly byHigh = new Map<number, Map<number, Value>>();

  get(high: number, low: number): Value | undefined {
    return this.byHigh.get(high)?.get(low);
  }

  set(high: number, low: number, value: Value): Value {
    this.byHigh.set(high, (this.byHigh.get(high) ?? new Map<number, Value>()).set(low, value));
    return value;
  }
}

export class LockTable {
  readonly all: Lock[] = [];
  private readonly kernel = new WordMap<Lock>();
  private readonly hidden: Partial<Record<LockKind, Lock>> = {};
  private readonly futexes = new WordMap<{ latest: Lock; byPid: Map<number, Lock> }>();

  findKernel(high: number, low: number): Lock | undefined {
    return this.kernel.get(high, low);
  }

  kernelLock(high: number, low: number, kind: LockKind): Lock {
    if (high === 0 && low === 0) return (this.hidden[kind] ??= this.add(0, 0, kind, UNKNOWN_TID));
    return (
      this.kernel.get(high, low) ??
      this.kernel.set(high, low, this.add(high, low, kind, UNKNOWN_TID))
    );
  }

  /** Where the trace does not give a thread's process, the address alone has to do. */
  findFutex(high: number, low: number, pid: number): Lock | undefined {
    const known = this.futexes.get(high, low);
    if (!known || pid === UNKNOWN_TID) return known?.latest;
    if (known.latest.pid === UNKNOWN_TID) {
      known.latest.pid = pid;
      known.byPid.set(pid, known.latest);
    }
    return known.byPid.get(pid);
  }

  futex(high: number, low: number, pid: number): Lock {
    const found = this.findFutex(high, low, pid);
    if (found) return found;
    const lock = this.add(high, low, 'futex', pid);
    const byPid = this.futexes.get(high, low)?.byPid ?? new Map<number, Lock>();
    this.futexes.set(high, low, { latest: lock, byPid: byPid.set(pid, lock) });
    return lock;
  }

  private add(high: number, low: number, kind: LockKind, pid: number): Lock {
    const lock = { index: this.all.length, high, low, kind, pid, isMmapLock: false };
    this.all.push(lock);
    return lock;
  }
}
