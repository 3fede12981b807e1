import { InputError } from '../../base/input-error';
import { formatCount } from '../../base/units';
import type { ByteSource } from '../../trace/byte-source';
import { MAX_CPUS } from '../../trace/sink';
import type { Cursor } from '../tracepoint/cursor';
import { TracingData } from '../tracepoint/tracing-data';
import { TimeOptions } from './time-options';

/** Ids of options. In version 7 a section has the id of the option that points to it. */
export const Option = {
  Done: 0,
  Date: 1,
  CpuStat: 2,
  Buffer: 3,
  TraceClock: 4,
  Uname: 5,
  Offset: 7,
  CpuCount: 8,
  TimeShift: 12,
  Tsc2Nsec: 14,
  HeaderInfo: 16,
  FtraceEvents: 17,
  EventFormats: 18,
  Kallsyms: 19,
  Printk: 20,
  Cmdlines: 21,
  BufferText: 22,
} as const;

const MAX_BUFFERS = 256;

/** The pages of one CPU in the file. */
export interface CpuData {
  cpu: number;
  offset: number;
  size: number;
}

/** The top ring buffer, whose name is empty, or an instance. */
export interface TraceBuffer {
  name: string;
  pageBytes: number;
  isCompressed: boolean;
  cpus: CpuData[];
}

/** What a trace.dat holds besides its events, in either version. */
export class Contents {
  readonly tracing: TracingData;
  readonly times = new TimeOptions();
  readonly buffers: TraceBuffer[] = [];
  readonly clocks = new Set<string>();
  /** Each CPU's `stats` file, the top buffer's first. */
  readonly cpuStats: string[] = [];
  /** The kernel's `saved_cmdlines`. */
  taskNames = '';
  uname = '';
  cpuCount = 0;
  /** A latency tracer's output, which is kept as text. */
  text: ByteSource | undefined;
  /** The file ends before its list of each CPU's data, which was worked out from the data itself. */
  isRecovered = false;
  isCut = false;

  constructor(
    little: boolean,
    readonly pageBytes: number,
  ) {
    this.tracing = new TracingData(little);
  }

  addBuffer(buffer: TraceBuffer): void {
    if (this.buffers.push(buffer) > MAX_BUFFERS) {
      throw new InputError(`The trace.dat has more than ${MAX_BUFFERS} buffer instances.`);
    }
  }

  readTaskNames(cursor: Cursor): void {
    this.taskNames = cursor.text(cursor.u64());
  }

  /** The options that both versions share. Others are skipped, as the format intends. */
  readOption(id: number, option: Cursor): void {
    const text = () => option.text(option.left);
    if (id === Option.Date) this.times.addOffset(text(), 1000n);
    else if (id === Option.Offset) this.times.addOffset(text(), 1n);
    else if (id === Option.Tsc2Nsec) this.times.readTsc(option);
    else if (id === Option.TimeShift) this.times.readTimeShift(option);
    else if (id === Option.Uname) this.uname = text();
    else if (id === Option.CpuStat) this.cpuStats.push(text());
    else if (id === Option.CpuCount) this.cpuCount = checkedCpuCount(option.u32());
    else if (id === Option.TraceClock) this.addClock(text());
  }

  /** Takes a clock's name, or the `trace_clock` file, which has the chosen one in brackets. */
  addClock(text: string): void {
    const name = (/\[([\w-]{1,32})\]/.exec(text) ?? /^([\w-]{1,32})$/.exec(text.trim()))?.[1];
    if (name) this.clocks.add(name);
  }
}

export function checkedCpuCount(count: number): number {
  if (count <= MAX_CPUS) return count;
  throw new InputError(
    `The trace.dat claims ${formatCount(count)} CPUs, but Linux has at most ${formatCount(MAX_CPUS)}. It is probably damaged.`,
  );
}
