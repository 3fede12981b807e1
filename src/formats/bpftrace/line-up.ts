/**
 * bpftrace stamps the boot clock, which perf cannot use for tracepoints and which every suspend puts
 * further ahead of perf's. So the offset is found from the waits that both files hold.
 */
import { LOCK_BEGIN } from '../../trace/events/locks';
import type { EventType } from '../../trace/event-type';
import type { EventColumns } from '../../trace/trace';

/** A `begin` line of bpftrace's. */
export interface Hit {
  time: number;
  cpu: number;
  tid: number;
  flags: number;
}

export interface Recording {
  events: EventColumns;
  types: readonly EventType[];
}

/** What to add to bpftrace's times, and the part of them, after that, which the recording spans. */
export interface Fit {
  offsetNs: number;
  fromNs: number;
  toNs: number;
}

/** Two tracers stamp one hit of a tracepoint microseconds apart; in an emulator, up to this. */
const SAME_HIT_NS = 1e6;
const SAMPLES = 200;
const MAX_OFFSETS_TRIED = 5000;
/** Fewer could fit a shifted clock by chance. */
const MIN_SHIFTED_HITS = 8;
/** A hit fits an event that is this much nearer than the event's neighbours, as few do by chance. */
const MARGIN = 8;

const keyOf = (tid: number, cpu: number, flags: number) => `${tid} ${cpu} ${flags}`;

function spanOf({ time, count }: EventColumns) {
  let [fromNs, toNs] = [Infinity, -Infinity];
  for (let row = 0; row < count; row++) {
    fromNs = Math.min(fromNs, time[row]);
    toNs = Math.max(toNs, time[row]);
  }
  return { fromNs, toNs };
}

function sampleOf<Item>(items: Item[]): Item[] {
  const step = Math.ceil(items.length / SAMPLES);
  return items.filter((_, index) => index % step === 0);
}

/** The first index whose time is at or after `ns`. */
function firstFrom(times: number[], ns: number): number {
  let low = 0;
  for (let high = times.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (times[middle] < ns) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The sorted times of the recording's contention_begin events, by thread, CPU and flags. */
function beginTimes({ events, types }: Recording): Map<string, number[]> {
  const { type, time, tid, cpu, count } = events;
  const byKey = new Map<string, number[]>();
  for (let row = 0; row < count; row++) {
    if (types[type[row]].kind !== LOCK_BEGIN) continue;
    const key = keyOf(tid[row], cpu[row], LOCK_BEGIN.flags.of(events, row));
    if (!byKey.get(key)?.push(time[row])) byKey.set(key, [time[row]]);
  }
  for (const times of byKey.values()) times.sort((a, b) => a - b);
  return byKey;
}

/** How far `ns` is from the event that it clearly stands for, or Infinity. */
function misfit(times: number[], ns: number): number {
  const next = firstFrom(times, ns);
  const away = (index: number) => Math.abs((times[index] ?? Infinity) - ns);
  const nearest = away(next - 1) < away(next) ? next - 1 : next;
  const room = Math.min(away(nearest - 1), away(nearest + 1)) / MARGIN;
  return away(nearest) <= Math.min(room, SAME_HIT_NS) ? away(nearest) : Infinity;
}

function offsetByWaits(hits: Hit[], begins: Map<string, number[]>, span: Omit<Fit, 'offsetNs'>) {
  const hitTimes = hits.map(({ time }) => time);
  const twins = hits.map(({ tid, cpu, flags }) => begins.get(keyOf(tid, cpu, flags)) ?? []);
  const judge = (offsetNs: number) => {
    const first = firstFrom(hitTimes, span.fromNs - offsetNs);
    const end = firstFrom(hitTimes, span.toNs - offsetNs + 1);
    const score = { offsetNs, tried: 0, near: 0, fits: 0, errorNs: 0 };
    for (let hit = first; hit < end; hit += Math.ceil((end - first) / SAMPLES)) {
      const ns = hitTimes[hit] + offsetNs;
      const errorNs = misfit(twins[hit], ns);
      score.tried++;
      if (twins[hit][firstFrom(twins[hit], ns - SAME_HIT_NS)] <= ns + SAME_HIT_NS) score.near++;
      if (errorNs === Infinity) continue;
      score.fits++;
      score.errorNs += errorNs;
    }
    return score;
  };
  const unshifted = judge(0);
  if (unshifted.fits > 0.9 * unshifted.tried) return 0;

  // The rarest kinds of hit have the fewest events that they could be.
  const rarest = [...hits.keys()]
    .filter((hit) => twins[hit].length > 0)
    .sort((a, b) => twins[a].length - twins[b].length);
  const offsets: number[] = [];
  for (const hit of rarest) {
    for (const time of twins[hit].slice(0, MAX_OFFSETS_TRIED)) offsets.push(time - hitTimes[hit]);
    if (offsets.length >= MAX_OFFSETS_TRIED) break;
  }
  const best = offsets
    .map(judge)
    .filter(({ fits, tried }) => fits >= MIN_SHIFTED_HITS && fits > tried / 2)
    .sort((a, b) => b.fits - a.fits || a.errorNs - b.errorNs)
    .at(0);
  if (best && Math.abs(best.offsetNs) > SAME_HIT_NS) return best.offsetNs;
  return unshifted.near > unshifted.tried / 2 ? 0 : undefined;
}

/** With no waits to go by: whether most hits are by the thread of their CPU's next event. */
function fitsThreads(hits: Hit[], { time, cpu, tid, count }: EventColumns): boolean {
  const ahead = new Map<number, Hit[]>();
  for (const hit of hits.toReversed()) {
    if (!ahead.get(hit.cpu)?.push(hit)) ahead.set(hit.cpu, [hit]);
  }
  let lead = 0;
  for (let row = 0; row < count; row++) {
    const queue = ahead.get(cpu[row]) ?? [];
    for (let hit = queue.at(-1); hit && hit.time <= time[row]; hit = queue.at(-1)) {
      lead += hit.tid === tid[row] ? 1 : -1;
      queue.pop();
    }
  }
  return lead > 0;
}

/** Undefined if the hits are not of this recording. */
export function lineUp(unsorted: Hit[], recording: Recording): Fit | undefined {
  const hits = unsorted.toSorted((a, b) => a.time - b.time);
  const span = spanOf(recording.events);
  const begins = beginTimes(recording);
  if (begins.size > 0) {
    const offsetNs = offsetByWaits(hits, begins, span);
    return offsetNs === undefined ? undefined : { offsetNs, ...span };
  }
  const inside = hits.filter(({ time }) => time >= span.fromNs && time <= span.toNs);
  return fitsThreads(sampleOf(inside), recording.events) ? { offsetNs: 0, ...span } : undefined;
}
