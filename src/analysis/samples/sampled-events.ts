import { hasStack, type Sampling } from '../../trace/stacks';
import type { Trace } from '../../trace/trace';

/** The events of one name that can be weighed by their stacks. */
export interface SampledEvent {
  name: string;
  /** By the type's id: 1 for its own. */
  isOwn: Uint8Array;
  /** Undefined for a tracepoint, which counts 1. */
  sampling: Sampling | undefined;
}

/** These sample time on a CPU, best first. */
const ON_CPU = ['cpu-clock', 'task-clock', 'cycles', 'cpu-cycles', 'ref-cycles'];

export const measuresCpuTime = ({ name }: SampledEvent) => ON_CPU.includes(name);

/** Time on a CPU first, then other samples, then tracepoints. */
export function sampledEvents(trace: Trace): SampledEvent[] {
  const { stacks, events, types, excerpt } = trace;
  const hasStacks = new Uint8Array(types.length);
  const held = excerpt ? events.time.length : events.count;
  const rows = Math.min(Math.max(stacks.ofRow.length, stacks.copies.ofRow.length), held);
  for (let row = 0; row < rows; row++) if (hasStack(stacks, row)) hasStacks[events.type[row]] = 1;
  const byName = new Map<string, SampledEvent>();
  for (const { id, name } of types) {
    if (hasStacks[id] === 0) continue;
    if (!byName.has(name))
      byName.set(name, {
        name,
        isOwn: new Uint8Array(types.length),
        sampling: stacks.samplings.get(id),
      });
    byName.get(name)!.isOwn[id] = 1;
  }
  const rank = (event: SampledEvent) =>
    measuresCpuTime(event) ? ON_CPU.indexOf(event.name) : ON_CPU.length + Number(!event.sampling);
  return [...byName.values()].sort((a, b) => rank(a) - rank(b));
}
