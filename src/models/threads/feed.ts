import { randomLcg } from 'd3';
import type { Load, Op, ThreadsScenario, TraceLookups } from '../../scenario/threads';

const FIRST_TID = 1000;

interface Task {
  pid: number;
  tid: number;
  seen: boolean;
}

/** Links store only the settings, so the order in which numbers are drawn must never change. */
function generatedOps(load: Load): Op[] {
  const random = randomLcg(load.seed);
  const chance = (percent: number) => random() * 100 < percent;
  const nthTid = (n: number) => FIRST_TID + n * load.tidStride;
  const tasks = Array.from({ length: load.threads }, (_, n): Task => {
    return { pid: nthTid(n - (n % load.threadsPerProcess)), tid: nthTid(n), seen: false };
  });
  const singleThreaded = load.threadsPerProcess === 1;
  let tidsUsed = load.threads;
  const ops: Op[] = [];
  let slot = Math.floor(random() * tasks.length);
  for (let event = 0; event < load.events; event++) {
    const { pid, tid, seen } = tasks[slot];
    ops.push({ op: chance(load.findPercent) && seen ? 'find' : 'findnew', pid, tid });
    tasks[slot].seen = true;
    if (chance(100 / load.burst)) {
      if (chance(load.exitPercent) && (singleThreaded || pid !== tid)) {
        ops.push({ op: 'remove', tid });
        const next = nthTid(tidsUsed++);
        tasks[slot] = { pid: singleThreaded ? next : pid, tid: next, seen: false };
      }
      slot = Math.floor(random() * tasks.length);
    }
    ops.push({ op: 'put', tid });
  }
  return ops;
}

/** As perf resolves a sample: look its thread up, and let go of it. */
function traceOps(trace: TraceLookups): Op[] {
  return trace.tid.flatMap((tid, event): Op[] => [
    { op: 'findnew', pid: trace.pid[event], tid },
    { op: 'put', tid },
  ]);
}

export function opsOf({ script = [], load, trace }: ThreadsScenario): Op[] {
  if (load) return generatedOps(load);
  return trace ? traceOps(trace) : script;
}
