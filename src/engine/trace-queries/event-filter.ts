import { orderIndexAt } from '../../analysis/event-search';
import type { Schedule } from '../../analysis/sched/schedule';
import type { TimeRange } from '../../analysis/sched/thread-stats';
import { grown } from '../../trace/grow';
import { Role, SWITCH, WAKE } from '../../trace/known-events';
import type { Row, Trace } from '../../trace/trace';

export interface EventFilter {
  name?: string;
  /** Events that it emitted, and those that switch it in or wake it. */
  thread?: number;
  cpu?: number;
  /** Found in the event's name, task or fields, in any letter case. */
  text?: string;
  range?: TimeRange;
}

export function fieldsText({ types, events }: Trace, row: Row): string {
  const fields = types[events.type[row]].fields(events.offset[row]);
  return fields.map(({ name, value }) => (name ? `${name}=${value}` : value)).join(' ');
}

function involves({ trace, threads }: Schedule, row: Row, thread: number): boolean {
  const { type, tid: tids, time, args, argStart } = trace.events;
  const { tid } = threads.all[thread];
  const { role } = trace.types[type[row]];
  const isWake = role >= Role.Waking && role <= Role.WakeupNew;
  const objectAt = role === Role.Switch ? SWITCH.at.nextTid : isWake ? WAKE.at.tid : -1;
  const isNamed = tids[row] === tid || (objectAt >= 0 && args[argStart[row] + objectAt] === tid);
  return isNamed && threads.at(tid, time[row])?.index === thread;
}

/** Text has to decode every event, so a search goes in turns, and the timeline is served between them. */
export class EventSearch {
  private found: Uint32Array = new Uint32Array(1024);
  private count = 0;
  private readonly start: number;
  private readonly end: number;
  private next: number;
  private readonly text: string;

  constructor(
    private readonly schedule: Schedule,
    private readonly filter: EventFilter,
  ) {
    const { trace } = schedule;
    const { name, thread, cpu, range } = filter;
    this.text = filter.text?.trim().toLowerCase() ?? '';
    this.start = this.next = range ? orderIndexAt(trace, range.fromNs) : 0;
    this.end = range ? orderIndexAt(trace, Math.floor(range.toNs) + 1) : trace.order.length;
    if (!this.text && [name, thread, cpu].every((part) => part === undefined)) {
      this.found = trace.order.subarray(this.start, this.end);
      this.count = this.found.length;
      this.next = this.end;
    }
  }

  /** The matches so far, in time order. */
  get rows(): Uint32Array {
    return this.found.subarray(0, this.count);
  }

  get shareSearched(): number {
    return this.next >= this.end ? 1 : (this.next - this.start) / (this.end - this.start);
  }

  /** Searches on for about that long. */
  advance(budgetMs: number): void {
    const deadline = performance.now() + budgetMs;
    const { order } = this.schedule.trace;
    while (this.next < this.end && (this.next % 1024 !== 0 || performance.now() < deadline)) {
      const row = order[this.next++];
      if (!this.matches(row)) continue;
      if (this.count === this.found.length) this.found = grown(this.found, 2 * this.count);
      this.found[this.count++] = row;
    }
  }

  private matches(row: Row): boolean {
    const { schedule, filter, text } = this;
    const { trace, threads } = schedule;
    const { type, cpu, tid, time } = trace.events;
    const { name } = trace.types[type[row]];
    if (filter.name !== undefined && name !== filter.name) return false;
    if (filter.cpu !== undefined && cpu[row] !== filter.cpu) return false;
    if (filter.thread !== undefined && !involves(schedule, row, filter.thread)) return false;
    if (!text) return true;
    const task = threads.at(tid[row], time[row]);
    return `${task ? threads.labelOf(task) : ''} ${name} ${fieldsText(trace, row)}`
      .toLowerCase()
      .includes(text);
  }
}
