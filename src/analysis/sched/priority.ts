import { ABSENT } from '../../trace/event-kind';
import { SWITCH, WAKING } from '../../trace/events/sched';
import type { Row, Trace } from '../../trace/trace';
import { kindAt } from '../recorded-events';
import { isWake } from './wake-events';

const LTTNG_PRIORITY_OFFSET = 100;

/** The kernel's priority for the thread, if the event names it. */
export function priorityIn(trace: Trace, row: Row, tid: number): number | undefined {
  const { prevTid, prevPrio, nextTid, nextPrio } = SWITCH;
  const ofSwitch = [
    [prevTid, prevPrio],
    [nextTid, nextPrio],
  ];
  const ofWake = isWake(trace, row) ? [[WAKING.tid, WAKING.prio]] : [];
  const pairs = kindAt(trace, row) === SWITCH ? ofSwitch : ofWake;
  const [, field] = pairs.find(([tidField]) => tidField.of(trace.events, row) === tid) ?? [];
  const priority = field?.of(trace.events, row) ?? ABSENT;
  return priority === ABSENT
    ? undefined
    : priority + (trace.facts.lttng ? LTTNG_PRIORITY_OFFSET : 0);
}
