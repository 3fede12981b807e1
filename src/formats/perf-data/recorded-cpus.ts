import { MAX_CPUS } from '../../trace/sink';
import type { Cursor } from '../tracepoint/cursor';
import type { Attr } from './attr';
import { idFrom } from './attr-table';
import type { Header } from './header';

/** The forms of `perf_record_cpu_map_data`. */
const CpuMap = { List: 0, Mask: 1, Range: 2 } as const;

function readCpuMap(body: Cursor): number[] {
  const form = body.u16();
  if (form === CpuMap.List) return body.list(body.u16(), () => body.u16());
  if (form === CpuMap.Range) {
    body.skip(2);
    const [first, last] = [body.u16(), body.u16()];
    return Array.from({ length: Math.max(last - first + 1, 0) }, (_, step) => first + step);
  }
  if (form !== CpuMap.Mask) return [];
  const [count, longBytes] = [body.u16(), body.u16()];
  if (longBytes === 8) body.skip(4);
  const words = body.list(count, () => (longBytes === 8 ? body.i64() : BigInt(body.u32())));
  const bits = longBytes === 8 ? 64 : 32;
  const cpus = Array.from({ length: Math.min(count * bits, MAX_CPUS) }, (_, cpu) => cpu);
  return cpus.filter((cpu) => (words[Math.floor(cpu / bits)] >> BigInt(cpu % bits)) & 1n);
}

/** The CPUs on which perf opened its events. */
export class RecordedCpus {
  private ofAllEvents: number[] = [];
  /** Since Linux 6.7, perf follows tasks on every CPU even with -C, so the whole map says too much. */
  private readonly byAttr = new Map<Attr, Set<number>>();

  constructor(private readonly header: Header) {}

  readCpuMap(body: Cursor): void {
    this.ofAllEvents = readCpuMap(body);
  }

  readIdIndex(body: Cursor): void {
    for (let left = body.u64(); left > 0; left--) {
      const attr = this.header.attrs.withId(idFrom(body));
      body.skip(8);
      const cpu = idFrom(body);
      body.skip(8);
      if (attr) this.byAttr.set(attr, (this.byAttr.get(attr) ?? new Set<number>()).add(cpu));
    }
  }

  /** The CPUs that were online, or may have been, on which none of the attrs was opened. */
  leftOutOf(attrs: readonly Attr[]): number[] {
    const { cpuCount = 0, onlineCpuCount = 0 } = this.header;
    const indexed = attrs.flatMap((attr) => [...(this.byAttr.get(attr) ?? [])]);
    const cpus = new Set(indexed.length > 0 ? indexed : this.ofAllEvents);
    // An event that follows a task has the CPU -1.
    const isAny = [...cpus].some((cpu) => cpu < 0 || cpu >= MAX_CPUS);
    if (cpus.size === 0 || isAny || cpus.size >= onlineCpuCount) return [];
    const all = Array.from({ length: Math.min(cpuCount, MAX_CPUS) }, (_, cpu) => cpu);
    return all.filter((cpu) => !cpus.has(cpu));
  }
}
