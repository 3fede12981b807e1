import type { TrackId } from '../../base/tracks';
import { ABSENT } from '../../trace/event-kind';
import { BLOCK_COMPLETE, BLOCK_ISSUE } from '../../trace/events/block';
import { fieldValue } from '../../trace/field-value';
import type { Row, Trace } from '../../trace/trace';
import { fieldAt } from '../event-fields';
import { Intervals, NONE, type Interval } from '../intervals';
import { countOf, kindsByType } from '../recorded-events';
import type { Schedule } from '../sched/schedule';
import { sawAll } from '../sched/slice-ends';

const SECTOR_BYTES = 512;

export const diskTrack = (device: string): TrackId => `disk:${device}`;

/** For an issue or a completion: `254,0`. */
export function deviceAt({ events }: Trace, row: Row): string {
  const device = BLOCK_ISSUE.device.of(events, row);
  return `${device >>> 20},${device & 0xfffff}`;
}

/** LTTng has flags in place of letters. */
const LTTNG = { write: 1, discard: 2, read: 4, flush: 256 | 1024 };
const flagsAt = (trace: Trace, row: Row) => Number(fieldValue(fieldAt(trace, row, 'rwbs') ?? ''));

/** Others with no sectors are commands to a drive, and the completion of the write that asked for a flush. */
function asksForFlush(trace: Trace, row: Row): boolean {
  const letters = BLOCK_ISSUE.operation.text(trace, row);
  return letters ? letters.startsWith('F') : (flagsAt(trace, row) & LTTNG.flush) !== 0;
}

function operationAt(trace: Trace, row: Row): string {
  // A leading F is a flush that goes before the data.
  const letters = BLOCK_ISSUE.operation.text(trace, row);
  if (letters)
    return { R: 'read', W: 'write', D: 'discard' }[letters.replace(/^F/, '').charAt(0)] ?? 'other';
  const flags = flagsAt(trace, row);
  return (['write', 'discard', 'read'] as const).find((each) => flags & LTTNG[each]) ?? 'other';
}

/** Block requests from issue to completion, named by their devices. */
export class Requests extends Intervals {
  /** By the row that completed it. */
  readonly byCompletion = new Map<Row, Interval>();

  constructor(private readonly schedule: Schedule) {
    super(schedule.trace, (request) => diskTrack(this.nameOf(request)));
    this.collect();
  }

  /** 0 for a flush. LTTng leaves the event's own `bytes` at 0. */
  bytesOf(request: Interval): number {
    return (
      SECTOR_BYTES *
      (BLOCK_ISSUE.sectors.of(this.schedule.trace.events, this.beginRow(request)) >>> 0)
    );
  }

  operationOf(request: Interval): string {
    return this.bytesOf(request) === 0
      ? 'flush'
      : operationAt(this.schedule.trace, this.beginRow(request));
  }

  /** A request is known by its device and first sector. A flush has none, so flushes complete in their order. */
  private collect(): void {
    const { schedule } = this;
    const { trace } = schedule;
    const { events } = trace;
    const kinds = kindsByType(trace);
    const { device, sector, sectors } = BLOCK_ISSUE;
    const issued = new Map<string, Interval>();
    const flushes = new Map<string, Interval[]>();
    for (const row of trace.order) {
      const kind = kinds[events.type[row]];
      if (
        (kind !== BLOCK_ISSUE && kind !== BLOCK_COMPLETE) ||
        device.of(events, row) === ABSENT ||
        sectors.of(events, row) === ABSENT
      )
        continue;
      const name = deviceAt(trace, row);
      const isFlush = sectors.of(events, row) === 0;
      if (isFlush && !asksForFlush(trace, row)) continue;
      const key = `${name} ${sector.number(events, row)}`;
      if (kind === BLOCK_ISSUE) {
        const request = this.add(this.nameId(name), NONE, row);
        if (!isFlush) issued.set(key, request);
        else if (!flushes.get(name)?.push(request)) flushes.set(name, [request]);
        continue;
      }
      const request = isFlush ? flushes.get(name)?.shift() : issued.get(key);
      if (request === undefined) continue;
      if (!isFlush) issued.delete(key);
      if (!sawAll(schedule, NONE, this.beginNs(request), events.time[row])) continue;
      this.end(request, row);
      this.byCompletion.set(row, request);
    }
  }
}

export const hasRequests = (trace: Trace) =>
  countOf(trace, BLOCK_ISSUE) > 0 && countOf(trace, BLOCK_COMPLETE) > 0;
