import { BLOCK_COMPLETE, BLOCK_ISSUE } from '../../trace/events/block';
import {
  BLOCKED_REASON,
  PAGE_FAULT,
  THROTTLE,
  TIMER_START,
  WORK_START,
} from '../../trace/events/waiting';
import { SWITCH, WAKEUP, WAKING } from '../../trace/events/sched';
import { hasAnyStack } from '../../trace/stacks';
import type { Groundwork } from '../feature';
import { locks } from '../locks/feature';
import { countOf, wasEnabled } from '../recorded-events';
import { sampledEvents } from '../samples/sampled-events';
import { syscalls } from '../syscalls/feature';

/** What a recording may have that tells causes apart. Each name can stand in a sentence. */
const TESTS = {
  wakeups: ({ schedule }) => countOf(schedule.trace, WAKING, WAKEUP) > 0,
  'system calls': (groundwork) => groundwork.resultOf(syscalls) !== undefined,
  'block requests': ({ schedule: { trace } }) =>
    wasEnabled(trace, BLOCK_ISSUE) && wasEnabled(trace, BLOCK_COMPLETE),
  interrupts: ({ schedule }) => schedule.interrupts !== undefined,
  'lock waits': (groundwork) => groundwork.resultOf(locks).seesWaits,
  stacks: ({ schedule: { trace } }) =>
    hasAnyStack(trace.stacks) && sampledEvents(trace).some(({ name }) => SWITCH.pattern.test(name)),
  'blocked reasons': ({ schedule }) => wasEnabled(schedule.trace, BLOCKED_REASON),
  timers: ({ schedule }) => wasEnabled(schedule.trace, TIMER_START),
  'page faults': ({ schedule }) => wasEnabled(schedule.trace, PAGE_FAULT),
  workqueues: ({ schedule }) => wasEnabled(schedule.trace, WORK_START),
  'throttling probes': ({ schedule }) => wasEnabled(schedule.trace, THROTTLE),
} satisfies Record<string, (groundwork: Groundwork) => boolean>;

export type Evidence = keyof typeof TESTS;

export const evidenceIn = (groundwork: Groundwork) =>
  (Object.keys(TESTS) as Evidence[]).filter((name) => TESTS[name](groundwork));
