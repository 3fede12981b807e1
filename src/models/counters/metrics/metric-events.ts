import { isInputError } from '../../../base/input-error';
import type { Machine } from '../cpu/machine';
import { parseEventList } from '../input/event-syntax';
import { locate } from '../input/located';
import { type NamedEvent, resolveEvent } from '../input/resolve';

/** An event of a metric. `unknown`: perf's table names it, but perf does not have it on this machine. */
export type MetricEvent = NamedEvent & { unknown?: true };

const resolved = new WeakMap<Machine['pmus'], Map<string, MetricEvent>>();

/** perf's tables write @ for the slashes of a PMU. */
export const printedName = (name: string) => name.replaceAll('@', '/');

function resolve(name: string, machine: Machine): MetricEvent {
  const typed = printedName(name);
  const offCore = {
    index: 0,
    typed,
    spelling: typed,
    modifiers: '',
    label: typed.toLowerCase(),
    meanings: [],
  };
  // TSC is an event of the msr PMU, and :R is a latency that perf takes from a perf record of its own.
  if (/^TSC$|[@:]R$/.test(name)) return { ...offCore, kind: 'software' };
  try {
    return resolveEvent(parseEventList(locate(typed))[0].members[0], 0, machine);
  } catch (error) {
    if (!isInputError(error)) throw error;
    return { ...offCore, kind: 'foreign', unknown: true };
  }
}

export function metricEvent(name: string, machine: Machine): MetricEvent {
  const known = resolved.get(machine.pmus) ?? new Map<string, MetricEvent>();
  resolved.set(machine.pmus, known);
  const event = known.get(name) ?? resolve(name, machine);
  known.set(name, event);
  return event;
}
