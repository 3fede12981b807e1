import { hex } from '../tracepoint/cursor';
import type { Attr } from './attr';

const HARDWARE =
  `cycles instructions cache-references cache-misses branches branch-misses bus-cycles
  stalled-cycles-frontend stalled-cycles-backend ref-cycles`.split(/\s+/);
const SOFTWARE = `cpu-clock task-clock page-faults context-switches cpu-migrations minor-faults
  major-faults alignment-faults emulation-faults dummy bpf-output cgroup-switches`.split(/\s+/);
const Type = { Hardware: 0, Software: 1, Tracepoint: 2, Raw: 4 } as const;

/** `cycles:ppp`, `cycles/period=9/` and `cpu_core/cycles/P` are all `cycles`. */
function withoutModifiers(name: string): string {
  const [head, terms] = name.replace(/:[ukhIGHpPSDWebR]{1,12}$/, '').split('/');
  if (terms === undefined) return head;
  const isPmu = !HARDWARE.includes(head) && !SOFTWARE.includes(head) && !head.includes(':');
  const alias = terms.split(',').find((term) => /^[^=]+$/.test(term));
  return isPmu ? (alias ?? `${head}/${terms}/`) : head;
}

/** The name of an event that has no format description. */
export function eventName({ name, type, config }: Attr): string {
  if (type === Type.Tracepoint) {
    // With its subsystem, so that the analysis does not take it for an event that has fields.
    return name?.includes(':') ? name : `tracepoint ${config}`;
  }
  if (name) return withoutModifiers(name);
  // On hybrid CPUs the high word names the PMU.
  const index = Number(BigInt.asUintN(32, config));
  const known = type === Type.Hardware ? HARDWARE : type === Type.Software ? SOFTWARE : [];
  return known[index] ?? `${type === Type.Raw ? 'raw' : `type ${type}, config`} ${hex(config)}`;
}
