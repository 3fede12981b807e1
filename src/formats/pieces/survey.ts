import type { EventType } from '../../trace/event-type';
import { SWITCH } from '../../trace/events/sched';
import { EventFilter } from '../../trace/load-filter';
import { TraceSink } from '../../trace/sink';
import type { Trace } from '../../trace/trace';

export interface CpuSpan {
  /** Nanoseconds on the recording's own clock. */
  first: bigint;
  last: bigint;
  /** Who left the CPU at its first switch, and who got it at its last. */
  firstTid?: number;
  lastTid?: number;
}

/** What a file covers, to tell whether it goes on where another ends. */
export interface Survey {
  /** The machine and the kernel, as far as the file names them. */
  machine: string;
  first: bigint;
  last: bigint;
  cpus: Map<number, CpuSpan>;
  /** The longest time between two events of the busiest CPU. */
  longestPauseNs: number;
}

interface CpuTally {
  first: number;
  last: number;
  count: number;
  longestPause: number;
}

/** Measures every event, and keeps only the switches. */
class SurveyFilter extends EventFilter {
  readonly cpus = new Map<number, CpuTally>();

  override keeps(type: EventType, time: number, cpu: number): boolean {
    const tally = this.cpus.get(cpu) ?? { first: time, last: time, count: 0, longestPause: 0 };
    if (tally.count++ === 0) this.cpus.set(cpu, tally);
    tally.longestPause = Math.max(tally.longestPause, time - tally.last);
    tally.first = Math.min(tally.first, time);
    tally.last = Math.max(tally.last, time);
    return type.kind === SWITCH;
  }
}

function noteTasks({ events, order }: Trace, cpus: Survey['cpus']): void {
  for (const row of order) {
    const span = cpus.get(events.cpu[row])!;
    span.firstTid ??= SWITCH.prevTid.of(events, row);
    span.lastTid = SWITCH.nextTid.of(events, row);
  }
}

/** Undefined for a file with no events. */
export async function survey(
  read: (sink: TraceSink) => Promise<string>,
): Promise<Survey | undefined> {
  const eventFilter = new SurveyFilter({ from: -Infinity, to: Infinity, schedulerOnly: true });
  const sink = new TraceSink({ eventFilter });
  const format = await read(sink);
  const tallies = [...eventFilter.cpus.values()];
  if (tallies.length === 0) return undefined;
  const absolute = (time: number) => sink.clock.baseNs + BigInt(Math.round(time));
  const cpus: Survey['cpus'] = new Map();
  for (const [cpu, { first, last }] of eventFilter.cpus) {
    cpus.set(cpu, { first: absolute(first), last: absolute(last) });
  }
  noteTasks(sink.finish(format), cpus);
  return {
    machine: `${sink.facts.host} ${sink.facts.kernel}`,
    first: absolute(Math.min(...tallies.map(({ first }) => first))),
    last: absolute(Math.max(...tallies.map(({ last }) => last))),
    cpus,
    longestPauseNs: tallies.reduce((a, b) => (b.count > a.count ? b : a)).longestPause,
  };
}
