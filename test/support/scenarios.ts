/** A small scenario of every kind. */
export const SCENARIOS = {
  // AMD family 15h's 0x02E, 0x043, 0x045 and 0x046.
  assign: {
    version: 1,
    kind: 'assign',
    counters: { general: 6, fixed: 0 },
    events: [
      { name: '0x02E', general: [0, 3], overlap: true },
      { name: '0x043', general: [0, 1, 2] },
      { name: '0x045', general: [0, 1, 2] },
      { name: '0x046', general: [0, 1, 2] },
    ],
  },
  stat: {
    version: 1,
    kind: 'stat',
    cpu: 'skylake',
    smt: true,
    watchdog: true,
    events: '{cycles,instructions},branches',
  },
  ring: {
    version: 1,
    kind: 'ring',
    mode: 'aux',
    blocks: 8,
    samplesPerBlock: 4,
    script: [{ op: 'start' }, { op: 'sample', count: 16 }, { op: 'interrupt' }, { op: 'read' }],
  },
  threads: {
    version: 1,
    kind: 'threads',
    shards: 4,
    lastMatch: true,
    script: [
      { op: 'findnew', pid: 7, tid: 7 },
      { op: 'find', pid: 7, tid: 7 },
      { op: 'remove', tid: 7 },
    ],
  },
  race: { version: 1, kind: 'race', race: 'wakeup-state', fixed: false },
  trace: {
    version: 1,
    kind: 'trace',
    source: { type: 'sample', name: 'perf-sched-6.12' },
    viewport: { fromNs: 1e9, toNs: 2e9 },
    selection: { tid: 207, ns: 1.5e9 },
  },
};
