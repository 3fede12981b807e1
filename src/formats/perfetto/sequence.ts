import { fieldsOf, type Wire } from './wire';

/** InternedData's tables. */
export const Interned = {
  eventName: 2,
  functionName: 5,
  frame: 6,
  callstack: 7,
  buildId: 16,
  path: 17,
  mapping: 19,
} as const;
const KEPT_TABLES = new Set<number>(Object.values(Interned));
const KERNEL_SYMBOLS = 26;
const Defaults = { clock: 58, trackEvent: 11, perfSample: 12 } as const;
const SnapshotClock = { id: 1, time: 2, isIncremental: 3, unit: 4 } as const;
const BOOT_CLOCK = 6;
/** Clocks from here up belong to one sequence. */
const FIRST_OWN_CLOCK = 64;

interface ClockState {
  /** From it to the boot clock, which ftrace events have. */
  offset: bigint;
  unit: bigint;
  /** Of a clock whose times are differences. */
  latest: bigint | undefined;
}

export type Clocks = Map<number, ClockState>;

/** A copy, since the reader's window moves on. */
const kept = (wire: Wire) => Uint8Array.from(wire.content);

/** What one writer's packets refer back to: interned entries, defaults and clocks. */
export class Sequence {
  trackEventDefaults: Uint8Array | undefined;
  perfSampleDefaults: Uint8Array | undefined;
  /** What readers have made of interned entries, by a key of their own. */
  readonly resolved = new Map<string, unknown>();
  /** By the index that ftrace events give in place of an address. A clear leaves the old map to its events. */
  kernelSymbols = new Map<number, string>();
  private defaultClock = BOOT_CLOCK;
  private readonly entries = new Map<string, Uint8Array>();
  private readonly ownClocks = new Map<number, ClockState>();

  constructor(private readonly sharedClocks: Clocks) {}

  clear(): void {
    this.entries.clear();
    this.resolved.clear();
    this.kernelSymbols = new Map();
  }

  /** Every entry has its id in field 1. */
  intern(data: Wire): void {
    while (data.next()) {
      if (data.field === KERNEL_SYMBOLS) {
        const symbol = fieldsOf(data.content);
        this.kernelSymbols.set(symbol.get(1)?.low ?? 0, symbol.get(2)?.text ?? '');
      }
      const entry = KEPT_TABLES.has(data.field) ? data.message() : undefined;
      if (entry?.find(1)) this.entries.set(`${data.field} ${entry.number}`, kept(data));
    }
  }

  entry(table: number, id: number): Uint8Array | undefined {
    return this.entries.get(`${table} ${id}`);
  }

  readDefaults(defaults: Wire): void {
    while (defaults.next()) {
      if (defaults.field === Defaults.clock) this.defaultClock = defaults.low;
      else if (defaults.field === Defaults.trackEvent) this.trackEventDefaults = kept(defaults);
      else if (defaults.field === Defaults.perfSample) this.perfSampleDefaults = kept(defaults);
    }
  }

  readSnapshot(snapshot: Wire): void {
    const clocks = [];
    while (snapshot.find(1)) {
      const clock = { id: 0, time: 0n, isIncremental: false, unit: 1n };
      for (const field = snapshot.message(); field.next();) {
        if (field.field === SnapshotClock.id) clock.id = field.low;
        else if (field.field === SnapshotClock.time) clock.time = field.bigint;
        else if (field.field === SnapshotClock.isIncremental) clock.isIncremental = field.low !== 0;
        else if (field.field === SnapshotClock.unit) clock.unit = field.bigint;
      }
      clocks.push(clock);
    }
    const known =
      clocks.find(({ id }) => id === BOOT_CLOCK) ??
      clocks.find(({ id }) => this.sharedClocks.has(id)) ??
      clocks.at(0);
    if (!known) return;
    const bootNs = known.time * known.unit + (this.sharedClocks.get(known.id)?.offset ?? 0n);
    for (const { id, time, unit, isIncremental } of clocks) {
      const state = {
        offset: bootNs - time * unit,
        unit,
        latest: isIncremental ? time : undefined,
      };
      (id < FIRST_OWN_CLOCK ? this.sharedClocks : this.ownClocks).set(id, state);
    }
  }

  /** Call for each packet that has a time, since it may be a difference. Undefined on a clock of its own that is not known yet. */
  bootTime(time: bigint, id = this.defaultClock): bigint | undefined {
    const clock = (id < FIRST_OWN_CLOCK ? this.sharedClocks : this.ownClocks).get(id);
    if (!clock) return id < FIRST_OWN_CLOCK ? time : undefined;
    if (clock.latest !== undefined) time = clock.latest += time;
    return time * clock.unit + clock.offset;
  }
}
