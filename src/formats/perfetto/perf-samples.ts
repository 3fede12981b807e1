import { Context } from '../../base/event-context';
import { hexOf } from '../../symbols/elf-file';
import type { EventType } from '../../trace/event-type';
import type { TraceSink } from '../../trace/sink';
import {
  FIRST_LINKED_SPACE,
  KERNEL_FILE,
  KERNEL_SPACE,
  UNKNOWN_SPACE,
  type FrameId,
  type Space,
} from '../../trace/stacks';
import { UNKNOWN_CPU, UNKNOWN_TID } from '../../trace/trace';
import { Interned, type Sequence } from './sequence';
import { fieldsOf, numbersOf } from './wire';

const Sample = { cpu: 1, pid: 2, tid: 3, callstack: 4, unwindError: 16, lost: 17 } as const;
const Timebase = { period: 1, frequency: 2, counter: 4, name: 10 } as const;
const Frame = { function: 2, mapping: 3, address: 4 } as const;
const Mapping = { buildId: 2, path: 7 } as const;
const [CALLSTACK_FRAMES, INTERNED_TEXT] = [2, 2];
const COUNTERS: Record<number, string | undefined> = {
  1: 'cpu-clock',
  2: 'page-faults',
  3: 'task-clock',
  10: 'cycles',
  11: 'instructions',
};

/** The call stacks that traced_perf sampled. It has unwound them, and named what it could. */
export class PerfSamples {
  lost = 0;
  private readonly types = new Map<string, EventType>();
  private readonly spaces = new Map<string, Space>();

  constructor(private readonly sink: TraceSink) {}

  write(bytes: Uint8Array, time: number, sequence: Sequence): void {
    const { sink } = this;
    const sample = fieldsOf(bytes);
    const [cpu, pid, tid] = [Sample.cpu, Sample.pid, Sample.tid].map(
      (field) => sample.get(field)?.low,
    );
    this.lost += sample.get(Sample.lost)?.number ?? 0;
    if (tid === undefined) return;
    const { type, period } = this.timebaseOf(sequence);
    const row = sink.event(type, time, cpu ?? UNKNOWN_CPU, tid, Context.Unknown, 0);
    if (tid > 0) sink.describeTask(tid, pid ?? UNKNOWN_TID, 0, time);
    for (const frame of this.framesOf(sequence, sample.get(Sample.callstack)?.number ?? 0))
      sink.stacks.push(frame);
    if (sample.has(Sample.unwindError)) sink.stacks.pushCut();
    sink.stacks.attach(row);
    sink.stacks.setPeriod(row, period);
  }

  private timebaseOf({ perfSampleDefaults }: Sequence) {
    const timebase = fieldsOf(fieldsOf(perfSampleDefaults).get(1)?.content);
    const counter =
      COUNTERS[timebase.get(Timebase.counter)?.low ?? (timebase.has(3) || timebase.has(5) ? 0 : 1)];
    const name = counter ?? timebase.get(Timebase.name)?.text ?? 'perf_sample';
    const [period, frequency] = [Timebase.period, Timebase.frequency].map(
      (field) => timebase.get(field)?.number,
    );
    const isClock = name.endsWith('-clock');
    // The kernel turns a clock's frequency into a fixed period. Other counters' periods then vary, and are not recorded.
    const known = period ?? (isClock && frequency ? Math.floor(1e9 / frequency) : undefined);
    let type = this.types.get(name);
    if (!type) {
      this.types.set(
        name,
        (type = this.sink.declareType({ name, fieldNames: [], fields: () => [] })),
      );
      this.sink.stacks.samplings.set(type.id, {
        unit: known === undefined ? 'samples' : isClock ? 'ns' : 'events',
      });
    }
    return { type, period: known ?? 1 };
  }

  /** Innermost first. */
  private framesOf(sequence: Sequence, callstack: number): FrameId[] {
    const key = `stack ${callstack}`;
    if (!sequence.resolved.has(key)) {
      const ids = numbersOf(sequence.entry(Interned.callstack, callstack), CALLSTACK_FRAMES);
      sequence.resolved.set(
        key,
        ids.reverse().map((id) => this.frameOf(sequence, id)),
      );
    }
    return sequence.resolved.get(key) as FrameId[];
  }

  private frameOf(sequence: Sequence, id: number): FrameId {
    const interned = (table: number, entry = 0) =>
      fieldsOf(sequence.entry(table, entry)).get(INTERNED_TEXT);
    const frame = fieldsOf(sequence.entry(Interned.frame, id));
    const mapping = sequence.entry(Interned.mapping, frame.get(Frame.mapping)?.number ?? 0);
    const path = numbersOf(mapping, Mapping.path)
      .map((part) => `/${interned(Interned.path, part)?.text ?? ''}`)
      .join('')
      .replace(/^\/+/, '/');
    const symbol = interned(Interned.functionName, frame.get(Frame.function)?.number)?.text;
    const address = frame.get(Frame.address)?.bigint;
    const { stacks } = this.sink;
    if (path === '/kernel')
      return stacks.printedFrame(KERNEL_SPACE, { symbol, module: KERNEL_FILE });
    const buildId = interned(
      Interned.buildId,
      fieldsOf(mapping).get(Mapping.buildId)?.number,
    )?.content;
    const space = symbol || !buildId?.length ? UNKNOWN_SPACE : this.spaceOf(path, hexOf(buildId));
    return stacks.printedFrame(space, { symbol, address, module: path });
  }

  /** A frame with no name has its address within its binary, so a file with that build id can still name it. */
  private spaceOf(path: string, buildId: string): Space {
    let space = this.spaces.get(buildId);
    if (space === undefined) {
      this.spaces.set(buildId, (space = FIRST_LINKED_SPACE - this.spaces.size));
      this.sink.stacks.mappings.push({
        space,
        time: -Infinity,
        start: 0,
        end: 2 ** 53,
        fileOffset: 0,
        path,
        buildId,
      });
    }
    return space;
  }
}
