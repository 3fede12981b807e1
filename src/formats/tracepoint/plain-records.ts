import { wasmModule } from '../../base/wasm';
import { CONTEXTS, ID_SLOTS, IDS, MAX_PLANS, Plan, PLANS } from './layout';
import code from './records.as.ts?wasm';
import type { SlotFiller } from './slot-filler';
import { CONTEXT_OF_FLAGS, type Tracepoint } from './tracepoint';

/** See `records.as.ts`. */
interface Decoder {
  readSamples: (
    at: number,
    length: number,
    offset: number,
    idAt: number,
    cpuLimit: number,
    baseHigh: number,
    baseLow: number,
  ) => number;
  readEntries: (
    at: number,
    end: number,
    offset: number,
    cpu: number,
    stampNs: number,
    sinceNs: number,
  ) => number;
  elapsed: () => number;
}

/** A record's size takes 16 bits. */
const MAX_RECORD_BYTES = 1 << 16;
const decoderOver = wasmModule<Decoder>(code);

/** Where a perf sample has its raw data, time, CPU and task. */
export type SamplePlaces = [raw: number, time: number, cpu: number, task: number];

/** Decodes most records in WebAssembly, which is three times as fast and needs no warming up. */
export class PlainRecords {
  private readonly ids: Int32Array;
  private readonly plans: Int32Array;
  /** The address of each tracepoint's plan, or 0 if it can have none. */
  private readonly addresses = new Map<Tracepoint, number>();

  /** Undefined where the reader must take every record itself. */
  static of(filler: SlotFiller): PlainRecords | undefined {
    const { sink, stage, tracing } = filler;
    const { memory } = sink.batch;
    return memory && sink.keepsAll && stage.isShared && tracing.little
      ? new PlainRecords(decoderOver(memory), filler)
      : undefined;
  }

  private constructor(
    readonly decoder: Decoder,
    private readonly filler: SlotFiller,
  ) {
    const { stage, sink } = filler;
    this.ids = stage.table(IDS, 2 * ID_SLOTS);
    this.plans = new Int32Array(sink.batch.buffer, PLANS, Plan.Words * MAX_PLANS);
    new Uint8Array(sink.batch.buffer).set(CONTEXT_OF_FLAGS, CONTEXTS);
  }

  /** Lets it take the records with this id from now on, if they are simple enough. */
  learn(id: number, tracepoint: Tracepoint, places?: SamplePlaces): void {
    let address = this.addresses.get(tracepoint);
    if (address === undefined)
      this.addresses.set(tracepoint, (address = this.plan(tracepoint, places)));
    const slot = 2 * (id & (ID_SLOTS - 1));
    this.ids[slot] = id;
    this.ids[slot + 1] = address;
  }

  private plan({ type, minBytes, tidAt, flagsAt }: Tracepoint, places?: SamplePlaces): number {
    const steps = this.filler.plainStepsOf(type);
    if (
      !steps ||
      Math.min(tidAt, flagsAt) < 0 ||
      minBytes > MAX_RECORD_BYTES ||
      this.addresses.size >= MAX_PLANS
    )
      return 0;
    const at = Plan.Words * this.addresses.size;
    this.plans.set([type.id, type.width, minBytes, tidAt, flagsAt, ...(places ?? [])], at);
    this.plans.set(steps, at + Plan.Steps);
    return PLANS + 4 * at;
  }
}
