import { inBlocks } from '../../trace/hot-loops';
import { Role, SWITCH } from '../../trace/known-events';
import type { Trace } from '../../trace/trace';
import { rolesByType } from '../recorded-events';

/** PID_MAX_LIMIT. Hand-written tids beyond it share a count with others, which only wastes capacity. */
const TID_MASK = (1 << 22) - 1;

/** Foresees how often each tid and each CPU starts a run, so that their lanes can be sized. */
export class RunCounts {
  readonly byCpu: Uint32Array;
  /** Of all tids. */
  total = 0;
  tidCount = 0;
  private readonly byTid = new Uint32Array(TID_MASK + 1);

  constructor(trace: Trace) {
    const { type, cpu, tid: tids, args, argStart, count } = trace.events;
    const { byTid } = this;
    const byCpu = new Uint32Array(2 ** 16);
    const roles = rolesByType(trace);
    const { nextTid } = SWITCH.at;
    inBlocks(count, (start, end) => {
      for (let row = start; row < end; row++) {
        const role = roles[type[row]];
        if (role !== Role.Switch && role !== Role.SwitchRecord) continue;
        byCpu[cpu[row]]++;
        const tid = role === Role.Switch ? args[argStart[row] + nextTid] : tids[row];
        if (tid <= 0) continue;
        this.total++;
        if (byTid[tid & TID_MASK]++ === 0) this.tidCount++;
      }
    });
    this.byCpu = byCpu.subarray(0, trace.cpuCount);
  }

  ofTid(tid: number): number {
    return this.byTid[tid & TID_MASK];
  }
}
