import {
  BLOCKED_REASON,
  PAGE_FAULT,
  THROTTLE,
  TIMER_START,
  WORK_START,
} from '../../trace/events/waiting';
import { SWITCH, WAKEUP, WAKING } from '../../trace/events/sched';
import { hasAnyStack } from '../../trace/stacks';
import { disks } from '../disks/feature';
import type { Groundwork } from '../feature';
import { locks } from '../locks/feature';
import { countOf } from '../recorded-events';
import { sampledEvents } from '../samples/sampled-events';
import { syscalls } from '../syscalls/feature';

/** What a recording may have that tells causes apart. Each name can stand in a sentence. */
const TESTS = {
  wakeups: ({ schedule }) => countOf(schedule.trace, WAKING, WAKEUP) > 0,
  'system calls': (groundwork) => groundwork.resultOf(syscalls) !== undefined,
  'block requests': (groundwork) => groundwork.resultOf(disks) !== undefined,
  interrupts: ({ schedule }) => schedule.interrupts !== undefined,
  'lock waits': (groundwork) => groundwork.resultOf(locks).seesWaits,
  stacks: ({ schedule: { trace } }) =>
    hasAnyStack(trace.stacks) && sampledEvents(trace).some(({ name }) => SWITCH.pattern.test(name)),
  'blocked reasons': ({ schedule }) => countOf(schedule.trace, BLOCKED_REASON) > 0,
  timers: ({ schedule }) => countOf(schedule.trace, TIMER_START) > 0,
  'page faults': ({ schedule }) => countOf(schedule.trace, PAGE_FAULT) > 0,
  workqueues: ({ schedule }) => countOf(schedule.trace, WORK_START) > 0,
  'throttling probes': ({ schedule }) => countOf(schedule.trace, THROTTLE) > 0,
} satisfies Record<string, (groundwork: Groundwork) => boolean>;

export type Evidence = keyof typeof TESTS;

export const evidenceIn = (groundwork: Groundwork) =>
  (Object.keys(TESTS) as Evidence[]).filter((name) => groundwork.schedule.trace.excerpt?.causes?.evidence.includes(name) ?? TESTS[name](groundwork));
