import type { Costs } from '../../scenario/threads';

/** One holding of a shard's lock, and what was done under it. */
export interface LockSection {
  shard: number;
  write: boolean;
  nodes: number;
  created?: number;
  removed?: number;
}

export interface Hold {
  shard: number;
  write: boolean;
  ns: number;
}

/** What a worker does for one op: its holds in order, then work with no lock. */
export interface Job {
  holds: Hold[];
  workNs: number;
}

export interface Contention {
  workers: number;
  elapsedNs: number;
  /** Summed over the workers. */
  waitNs: number;
  /** Of the time that workers spent on their jobs. */
  waitShare: number;
}

export function priced(section: LockSection, costs: Costs): Hold {
  const { shard, write, nodes, created = 0, removed = 0 } = section;
  const changesNs = created * costs.createNs + removed * costs.removeNs;
  return { shard, write, ns: costs.lockNs + nodes * costs.nodeNs + changesNs };
}

interface Worker {
  now: number;
  job: Job | undefined;
  nextHold: number;
}

/** Restores the heap after its earliest worker, at index 0, has moved on in time. */
function siftDown(heap: Worker[]): void {
  const worker = heap[0];
  let at = 0;
  for (let child = 1; child < heap.length; child = 2 * at + 1) {
    if (child + 1 < heap.length && heap[child + 1].now < heap[child].now) child++;
    if (heap[child].now >= worker.now) break;
    heap[at] = heap[child];
    at = child;
  }
  heap[at] = worker;
}

/**
 * Workers take the jobs in order from one queue. A lock serves in order of arrival, and readers
 * share it. Requests are handled in time order, so two times for each lock are all its state.
 */
export function simulateLocks(jobs: Job[], shards: number, workers: number): Contention {
  const writersDone = new Float64Array(shards);
  const allDone = new Float64Array(shards);
  // Spread over one job's work: starting all at once would invent a queue.
  const staggerNs = (jobs[0]?.workNs ?? 0) / workers;
  const heap = Array.from({ length: workers }, (_, n): Worker => {
    return { now: n * staggerNs, job: undefined, nextHold: 0 };
  });
  let [taken, elapsedNs, waitNs, busyNs] = [0, 0, 0, 0];
  for (let worker = heap[0]; worker.now < Infinity; siftDown(heap), worker = heap[0]) {
    const job = (worker.job ??= jobs.at(taken++));
    if (!job) {
      worker.now = Infinity;
      continue;
    }
    const { shard, write, ns } = job.holds[worker.nextHold++];
    const granted = Math.max(worker.now, (write ? allDone : writersDone)[shard]);
    waitNs += granted - worker.now;
    busyNs += ns;
    worker.now = granted + ns;
    allDone[shard] = Math.max(allDone[shard], worker.now);
    if (write) writersDone[shard] = worker.now;
    if (worker.nextHold < job.holds.length) continue;
    busyNs += job.workNs;
    worker.now += job.workNs;
    worker.job = undefined;
    worker.nextHold = 0;
    elapsedNs = Math.max(elapsedNs, worker.now);
  }
  return { workers, elapsedNs, waitNs, waitShare: waitNs && waitNs / (waitNs + busyNs) };
}
