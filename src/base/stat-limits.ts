/** The largest `stat` scenario. */
export const STAT_LIMITS = {
  commandLength: 64 << 10,
  events: 512,
  metricEvents: 2048,
  counters: 16,
  observedLength: 1 << 20,
  cpuTextLength: 4 << 20,
  vendorFileLength: 32 << 20,
  extraEvents: 10_000,
  nameLength: 200,
};
