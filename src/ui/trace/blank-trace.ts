import type { OpenTrace } from './open-trace';

/** What the workbench is laid out with, unseen, while the first trace is on its way. */
export const BLANK_TRACE: Omit<OpenTrace, 'client'> = {
  id: 0,
  source: { type: 'text', name: '', text: '' },
  filter: undefined,
  files: [],
  ask: () => Promise.reject(new Error('No trace is open.')),
  info: {
    format: '',
    processNames: new Map(),
    kernel: undefined,
    baseNs: 0n,
    durationNs: 0,
    eventCount: 0,
    eventNames: [],
    cpus: [0],
    threads: [],
    stats: [],
    gaps: [],
    findings: [],
    notices: [],
    hasSwitches: true,
    hasInterrupts: false,
    hasLockWaits: false,
  },
};
