import { SWITCH, SWITCH_RECORD } from '../../trace/events/sched';
import type { Trace } from '../../trace/trace';
import { kindsByType, visitRowsOf } from '../recorded-events';
import { tidTableLength } from './threads';

/** Foresees how often each tid and each CPU starts a run, so that their lanes can be sized. */
export class RunCounts {
  readonly byCpu: Uint32Array;
  /** Of all tids. */
  total = 0;
  tidCount = 0;
  /** Tids beyond it share a count with others, which only wastes capacity. */
  private readonly byTid: Uint32Array;

  constructor(trace: Trace) {
    const { type, cpu, tid: tids } = trace.events;
    const byTid = (this.byTid = new Uint32Array(tidTableLength(trace)));
    const byCpu = new Uint32Array(2 ** 16);
    const kinds = kindsByType(trace);
    visitRowsOf(trace, [SWITCH, SWITCH_RECORD], (rows, count) => {
      for (let at = 0; at < count; at++) {
        const row = rows[at];
        const kind = kinds[type[row]];
        byCpu[cpu[row]]++;
        const tid = kind === SWITCH ? SWITCH.nextTid.of(trace.events, row) : tids[row];
        if (tid <= 0) continue;
        this.total++;
        if (byTid[tid & (byTid.length - 1)]++ === 0) this.tidCount++;
      }
    });
    this.byCpu = byCpu.subarray(0, trace.cpuCount);
  }

  ofTid(tid: number): number {
    return this.byTid[tid & (this.byTid.length - 1)];
  }
}
