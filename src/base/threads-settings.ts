export const MAX_SHARDS = 256;
export const MAX_EVENTS = 50_000;
export const MAX_COST_NS = 1_000_000;

export const LOAD_RANGES = {
  events: { min: 1, max: MAX_EVENTS },
  threads: { min: 1, max: MAX_EVENTS },
  threadsPerProcess: { min: 1, max: MAX_EVENTS },
  burst: { min: 1, max: 1000 },
  findPercent: { min: 0, max: 100 },
  exitPercent: { min: 0, max: 100 },
  tidStride: { min: 1, max: 4096 },
  seed: { min: 0, max: 2 ** 32 - 1 },
};

/** Saved scenarios may leave any of these defaults out, so they must never change. */
export const DEFAULT_LOAD = {
  events: 10_000,
  threads: 1000,
  threadsPerProcess: 8,
  burst: 4,
  findPercent: 0,
  exitPercent: 2,
  tidStride: 1,
  seed: 1,
};
export const DEFAULT_COSTS = { workNs: 2000, lockNs: 20, nodeNs: 10, createNs: 300, removeNs: 100 };

export const MAX_TRACE_NAME = 300;
