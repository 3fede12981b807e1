import { orderIndexAt } from '../../analysis/event-search';
import { kindAt } from '../../analysis/recorded-events';
import { isWake } from '../../analysis/sched/wake-events';
import type { Schedule } from '../../analysis/sched/schedule';
import type { Scope, ScopeChoice } from '../../analysis/scope';
import { grown } from '../../trace/grow';
import { SWITCH, WAKING } from '../../trace/events/sched';
import type { Row } from '../../trace/trace';
import { testOfType } from './event-tests';
import { parseSearch } from './search-terms';

export interface EventQuery extends ScopeChoice {
  name?: string;
  /** Events that it emitted, and those that switch it in or wake it. */
  thread?: number;
  cpu?: number;
  /** See `search-terms.ts`. */
  text?: string;
}

function involves({ trace, threads }: Schedule, row: Row, wanted: ReadonlySet<number>): boolean {
  const { events } = trace;
  const isWanted = (tid: number) => wanted.has(threads.at(tid, events.time[row])?.index ?? -1);
  if (isWanted(events.tid[row])) return true;
  if (kindAt(trace, row) === SWITCH) return isWanted(SWITCH.nextTid.of(events, row));
  return isWake(trace, row) && isWanted(WAKING.tid.of(events, row));
}

/** Words may have to decode every event, so a search goes in turns, and the timeline is served between them. */
export class EventSearch {
  private found: Uint32Array = new Uint32Array(1024);
  private count = 0;
  private readonly start: number;
  private readonly end: number;
  private next: number;
  /** By the type's id. */
  private readonly tests: ReturnType<typeof testOfType>[];
  private readonly threads: ReadonlySet<number> | undefined;

  constructor(
    private readonly schedule: Schedule,
    private readonly filter: EventQuery,
    { range, threads }: Scope,
  ) {
    const { trace } = schedule;
    const { name, thread, cpu } = filter;
    this.threads = thread === undefined ? threads : new Set([thread]);
    const terms = parseSearch(filter.text ?? '');
    this.tests = trace.types.map((type) =>
      name === undefined || type.name === name ? testOfType(schedule, type, terms) : undefined,
    );
    this.start = this.next = orderIndexAt(trace, range.fromNs);
    this.end = orderIndexAt(trace, Math.floor(range.toNs) + 1);
    if (!filter.text?.trim() && [name, this.threads, cpu].every((part) => part === undefined)) {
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
  async advance(budgetMs: number): Promise<void> {
    const deadline = performance.now() + budgetMs;
    const { order } = this.schedule.trace;
    while (this.next < this.end && (this.next % 1024 !== 0 || performance.now() < deadline)) {
      const row = order[this.next];
      const verdict = this.matches(row);
      if (typeof verdict !== 'boolean') {
        await verdict;
        continue;
      }
      this.next++;
      if (!verdict) continue;
      if (this.count === this.found.length) this.found = grown(this.found, 2 * this.count);
      this.found[this.count++] = row;
    }
  }

  private matches(row: Row) {
    const { schedule, filter, threads } = this;
    const { type, cpu } = schedule.trace.events;
    const test = this.tests[type[row]];
    if (!test || (filter.cpu !== undefined && cpu[row] !== filter.cpu)) return false;
    return (!threads || involves(schedule, row, threads)) && test(row);
  }
}
