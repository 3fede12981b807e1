import { wholeScope } from '../../analysis/scope';
import { UNKNOWN_CPU, UNKNOWN_TID, type Trace } from '../../trace/trace';
import { TIME } from './table';

export const EVENT_COLUMNS = {
  ns: TIME,
  cpu: ['INTEGER', 'The CPU that recorded it'],
  tid: ['INTEGER', 'The task that was on that CPU; 0 is the idle task'],
} as const;

/** The events whose types have a 1, in time order, with the values of `EVENT_COLUMNS`. */
export function eventRows(trace: Trace, isWanted: Uint8Array) {
  const { time, cpu, tid, type } = trace.events;
  const { order } = trace;
  const { fromNs, toNs } = wholeScope(trace).range;
  const kept = new Uint32Array(order.length);
  let count = 0;
  for (let at = 0; at < order.length; at++) {
    const row = order[at];
    if (isWanted[type[row]] && time[row] >= fromNs && time[row] <= toNs) kept[count++] = row;
  }
  const rows = kept.subarray(0, count);
  const isUntimed = trace.types.map(({ id }) => trace.stacks.samplings.get(id)?.isUntimed ?? false);
  const common = {
    ns: (at: number) => (isUntimed[type[rows[at]]] ? null : time[rows[at]]),
    cpu: (at: number) => (cpu[rows[at]] === UNKNOWN_CPU ? null : cpu[rows[at]]),
    tid: (at: number) => (tid[rows[at]] === UNKNOWN_TID ? null : tid[rows[at]]),
  };
  return { rows, common };
}
