import { ABSENT } from '../../trace/event-kind';
import { CALL_EXIT, RAW_CALL_ENTER, RAW_CALL_EXIT } from '../../trace/events/syscalls';
import type { Row, Trace } from '../../trace/trace';
import { fieldAt } from '../event-fields';
import { Intervals, NONE, type Interval } from '../intervals';
import { LaneLog } from '../lane-log';
import type { Lanes } from '../lanes';
import { countOf } from '../recorded-events';
import type { Schedule } from '../sched/schedule';
import { sawAll } from '../sched/slice-ends';
import type { Thread } from '../sched/threads';
import { callNamer } from './call-names';

export interface Calls {
  intervals: Intervals;
  /** A lane for each thread, holding its call or NONE. */
  lanes: Lanes;
  /** Every call was recorded, so a thread that is in none is in its own code or in a fault. */
  isComplete: boolean;
}

const NAME_PREFIX =
  /^(compat_)?(syscall_(entry|exit)_|sys_(enter|exit)_(?!group$)|sys_|exit_syscall$)/;
const [ENTRY, EXIT] = [1, 2];

/** By type: ENTRY, EXIT or 0. raw_syscalls has all calls, so beside it the named events would count twice. */
function rolesOf(trace: Trace, isRaw: boolean): Uint8Array {
  return Uint8Array.from(trace.types, ({ kind, name }) => {
    if (isRaw !== (kind === RAW_CALL_ENTER || kind === RAW_CALL_EXIT)) return 0;
    if (kind.tags.includes('call-exit')) return EXIT;
    return kind.tags.includes('call-entry') && (trace.facts.lttng || /enter|entry/.test(name))
      ? ENTRY
      : 0;
  });
}

/** What the call returned, or ABSENT. Every kind of exit has it in the same slot. */
export function resultOf({ events }: Trace, { intervals }: Calls, call: Interval): number {
  const row = intervals.endRow(call);
  return row === NONE ? ABSENT : CALL_EXIT.ret.of(events, row);
}

/** Undefined unless both entries and exits were recorded. */
export function collectCalls(schedule: Schedule): Calls | undefined {
  const { trace, threads, states } = schedule;
  const { events, types } = trace;
  const isRaw = countOf(trace, RAW_CALL_ENTER) > 0 && countOf(trace, RAW_CALL_EXIT) > 0;
  const roles = rolesOf(trace, isRaw);
  const countIn = (role: number) =>
    roles.reduce((total, each, type) => total + (each === role ? trace.typeCounts[type] : 0), 0);
  if (countIn(ENTRY) === 0 || countIn(EXIT) === 0) return undefined;

  const intervals = new Intervals(trace);
  const log = new LaneLog(2 * countIn(ENTRY));
  const nameOfNumber = callNamer(trace);
  const typeNames = types.map(({ name }) => name.replace(NAME_PREFIX, ''));
  /** Empty for an exit that does not say which call it ends. */
  const nameAt = (row: Row, thread: Thread, role: number) => {
    if (isRaw)
      return nameOfNumber(
        thread,
        (role === ENTRY ? RAW_CALL_ENTER : RAW_CALL_EXIT).call.of(events, row),
      );
    const type = events.type[row];
    if (typeNames[type] !== 'unknown') return typeNames[type];
    const number = Number(fieldAt(trace, row, 'id'));
    // A 32-bit process has other numbers than the kernel's own.
    return types[type].name.startsWith('compat_') ? `call ${number}` : nameOfNumber(thread, number);
  };
  const open = new Int32Array(threads.all.length).fill(NONE);
  const openEntries = new Int32Array(threads.all.length);
  const hasCalled = new Uint8Array(threads.all.length);
  /** Returns whether the open call is known to last until then. If not, its lane does not show it. */
  const lastsUntil = (thread: number, ns: number) => {
    const isSeen = sawAll(schedule, thread, intervals.beginNs(open[thread]), ns);
    if (!isSeen) log.correct(openEntries[thread], NONE);
    return isSeen;
  };

  for (const row of trace.order) {
    const role = roles[events.type[row]];
    const thread = role === 0 ? undefined : threads.at(events.tid[row], events.time[row]);
    if (!thread) continue;
    const { index } = thread;
    const name = nameAt(row, thread, role);
    const call = open[index];
    const goesOn = call !== NONE && lastsUntil(index, events.time[row]);
    if (role === ENTRY) {
      open[index] = intervals.add(intervals.nameId(name), index, row);
      openEntries[index] = log.append(index, row, open[index]);
    } else {
      if (goesOn && (name === '' || name === intervals.nameOf(call))) intervals.end(call, row);
      // A thread's first exit ends a call that began before the recording.
      const isFirst = !hasCalled[index] && name !== '' && !states.isEmpty(index);
      if (isFirst && !schedule.coverage.gapWithin(0, events.time[row])) {
        const earlier = intervals.add(intervals.nameId(name), index, NONE);
        intervals.end(earlier, row);
        log.append(index, states.row[states.first[index]], earlier);
      }
      open[index] = NONE;
      log.append(index, row, NONE);
    }
    hasCalled[index] = 1;
  }
  open.forEach((call, thread) => call !== NONE && lastsUntil(thread, trace.durationNs));
  return { intervals, lanes: log.finish(threads.all.length, trace), isComplete: isRaw };
}
