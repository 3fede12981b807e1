import { bisector } from 'd3';
import type { Schedule } from '../../analysis/sched/schedule';
import { InputError } from '../../base/input-error';
import { State } from '../../base/thread-state';
import { formatCount, formatTimestamp } from '../../base/units';
import type { Row } from '../../trace/trace';
import { currentAnalysis } from '../open-analysis';
import { EventSearch, fieldsText, type EventFilter } from './event-filter';

const TURN_MS = 60;
const MAX_CSV_EVENTS = 250_000;
const CONTEXT_NAMES = ['', 'task', 'softirq', 'hardirq', 'nmi'];

let latest: { schedule: Schedule; key: string; search: EventSearch } | undefined;

function searchFor(filter: EventFilter): EventSearch {
  const { schedule } = currentAnalysis();
  const key = JSON.stringify(filter);
  if (latest?.schedule !== schedule || latest.key !== key) {
    latest = { schedule, key, search: new EventSearch(schedule, filter) };
  }
  return latest.search;
}

export type EventLine = ReturnType<typeof eventLine>;

function eventLine(row: Row) {
  const { trace, threads } = currentAnalysis().schedule;
  const { time, cpu, tid, type, context } = trace.events;
  const thread = threads.at(tid[row], time[row]);
  return {
    row,
    ns: time[row],
    cpu: cpu[row] < trace.cpuCount ? cpu[row] : undefined,
    tid: tid[row] >= 0 ? tid[row] : undefined,
    thread: thread?.index,
    task: thread ? threads.nameOf(thread) : tid[row] === 0 ? 'idle' : 'unknown',
    context: CONTEXT_NAMES[context[row]],
    name: trace.types[type[row]].name,
    fields: fieldsText(trace, row),
  };
}

/** Searches one more turn, and gives some of the matches. `_turn` only makes the page ask again. */
export function eventPage(filter: EventFilter, offset: number, count: number, _turn: number) {
  const search = searchFor(filter);
  search.advance(TURN_MS);
  const lines = Array.from(search.rows.subarray(offset, offset + count), eventLine);
  return { offset, lines, total: search.rows.length, shareSearched: search.shareSearched };
}

/** The position among the matches of the event that began the thread's slice at `ns`, or of the next. */
export function eventIndexOfSlice(filter: EventFilter, thread: number, ns: number): number {
  const { states, trace } = currentAnalysis().schedule;
  const { time } = trace.events;
  const slice = states.sliceAt(thread, ns);
  const isKnown = slice >= 0 && states.value[slice] !== State.Unknown;
  const fromNs = isKnown ? states.startNs(slice) : ns;
  const search = searchFor(filter);
  search.advance(TURN_MS);
  const first = bisector((row: Row) => time[row]).left(search.rows, fromNs);
  // Other events may share its time.
  const own = isKnown ? search.rows.indexOf(states.row[slice], first) : -1;
  return own >= 0 ? own : Math.min(first, search.rows.length - 1);
}

export function eventsCsv(filter: EventFilter) {
  const { baseNs } = currentAnalysis().schedule.trace;
  const search = searchFor(filter);
  while (search.shareSearched < 1 && search.rows.length <= MAX_CSV_EVENTS) search.advance(TURN_MS);
  if (search.rows.length > MAX_CSV_EVENTS) {
    throw new InputError(
      `An export holds at most ${formatCount(MAX_CSV_EVENTS)} events. Select a range, or filter them.`,
    );
  }
  const rows = Array.from(search.rows, eventLine).map(
    ({ ns, cpu, tid, task, context, name, fields }) => [
      formatTimestamp(baseNs, ns),
      cpu,
      tid,
      task,
      context,
      name,
      fields,
    ],
  );
  return [['time_s', 'cpu', 'tid', 'task', 'context', 'event', 'fields'], ...rows];
}

/** The task of each event, as perf would look it up in its thread table. `pid` is -1 where unknown. */
export function threadLookups(limit: number) {
  const { trace, threads } = currentAnalysis().schedule;
  const { tid: tids, time } = trace.events;
  const rows = trace.order.filter((row) => tids[row] >= 0);
  const taken = Array.from(rows.subarray(0, limit));
  return {
    tid: taken.map((row) => tids[row]),
    pid: taken.map((row) => threads.at(tids[row], time[row])?.pid ?? 0),
    total: rows.length,
  };
}
