import { bisector } from 'd3';
import { fieldsOf, fieldsText } from '../../analysis/event-fields';
import { InputError } from '../../base/input-error';
import { latest } from '../../base/once';
import { MAX_EXPORTED_ROWS, tableOf, type Column, type TableData } from '../../base/table';
import { State } from '../../base/thread-state';
import { cpuTrack, threadTrack } from '../../base/tracks';
import { formatCount } from '../../base/units';
import type { Row } from '../../trace/trace';
import { currentAnalysis, currentScope } from '../open-analysis';
import { EventSearch, type EventQuery } from './event-filter';
import { searchHint } from './search-hint';

const TURN_MS = 60;
const CONTEXT_NAMES = ['', 'task', 'softirq', 'hardirq', 'nmi'];

const searches = latest<EventSearch>();

function searchFor(filter: EventQuery): EventSearch {
  const { schedule } = currentAnalysis();
  return searches(schedule, filter, () => new EventSearch(schedule, filter, currentScope(filter)));
}

function eventTable(rows: Uint32Array, total: number): TableData {
  const { schedule } = currentAnalysis();
  const { trace, threads } = schedule;
  const { time, cpu, tid, type, context } = trace.events;
  const threadOf = (row: Row) => threads.at(tid[row], time[row]);
  const cpuOf = (row: Row) => (cpu[row] < trace.cpuCount ? cpu[row] : undefined);
  const taskOf = (row: Row) => {
    const thread = threadOf(row);
    return thread ? threads.nameOf(thread) : tid[row] === 0 ? 'idle' : 'unknown';
  };
  const columns: Column<Row>[] = [
    { id: 'time_s', title: 'Time (s)', unit: 'time', value: (row) => time[row] },
    { id: 'cpu', title: 'CPU', unit: 'id', value: cpuOf },
    { id: 'tid', title: 'Tid', unit: 'id', value: (row) => (tid[row] >= 0 ? tid[row] : undefined) },
    { id: 'task', title: 'Task', unit: 'text', value: taskOf },
    { id: 'context', title: 'Context', unit: 'text', value: (row) => CONTEXT_NAMES[context[row]] },
    { id: 'event', title: 'Event', unit: 'text', value: (row) => trace.types[type[row]].name },
    {
      id: 'fields',
      title: 'Fields',
      unit: 'text',
      value: (row) => fieldsText(fieldsOf(schedule, row)),
    },
  ];
  const target = (row: Row) => {
    const thread = threadOf(row);
    const track = thread ? threadTrack(thread.index) : cpuTrack(cpu[row]);
    return { track, fromNs: time[row], toNs: time[row] };
  };
  return tableOf({ id: 'events', title: 'Events', columns, target }, Array.from(rows), total);
}

/** Searches one more turn, and gives some of the matches. `_turn` only makes the page ask again. */
export async function eventPage(filter: EventQuery, offset: number, count: number, _turn: number) {
  const search = searchFor(filter);
  await search.advance(TURN_MS);
  const { rows, shareSearched } = search;
  const foundNothing = shareSearched === 1 && rows.length === 0;
  return {
    offset,
    table: eventTable(rows.subarray(offset, offset + count), rows.length),
    shareSearched,
    hint: foundNothing
      ? searchHint(currentAnalysis().schedule, filter.text ?? '', filter.name)
      : undefined,
  };
}

/** The position among the matches of the event that began the thread's slice at `ns`, or of the next. */
export async function eventIndexOfSlice(filter: EventQuery, thread: number, ns: number) {
  const { states, trace } = currentAnalysis().schedule;
  const { time } = trace.events;
  const slice = states.sliceAt(thread, ns);
  const isKnown = slice >= 0 && states.value[slice] !== State.Unknown;
  const fromNs = isKnown ? states.startNs(slice) : ns;
  const search = searchFor(filter);
  await search.advance(TURN_MS);
  const first = bisector((row: Row) => time[row]).left(search.rows, fromNs);
  // Other events may share its time.
  const own = isKnown ? search.rows.indexOf(states.row[slice], first) : -1;
  return own >= 0 ? own : Math.min(first, search.rows.length - 1);
}

export async function allEvents(filter: EventQuery): Promise<TableData> {
  const search = searchFor(filter);
  while (search.shareSearched < 1 && search.rows.length <= MAX_EXPORTED_ROWS)
    await search.advance(TURN_MS);
  if (search.rows.length > MAX_EXPORTED_ROWS) {
    throw new InputError(
      `An export holds at most ${formatCount(MAX_EXPORTED_ROWS)} events. Select a range, or filter them.`,
    );
  }
  return eventTable(search.rows, search.rows.length);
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
