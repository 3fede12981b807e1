import { BLOCK_COMPLETE, BLOCK_ISSUE } from '../../trace/events/block';
import {
  BLOCKED_REASON,
  PAGE_FAULT,
  THROTTLE,
  TIMER_START,
  WORK_START,
} from '../../trace/events/waiting';
import { SWITCH, WAKEUP, WAKING } from '../../trace/events/sched';
import { hasAnyStack, hasStack } from '../../trace/stacks';
import type { Groundwork } from '../feature';
import { locks } from '../locks/feature';
import { countOf, kindAt, wasEnabled } from '../recorded-events';
import { syscalls } from '../syscalls/feature';

const SWITCHES_TRIED = 100;

export const hasWakeups = ({ schedule }: Groundwork) => countOf(schedule.trace, WAKING, WAKEUP) > 0;

/** A switch's stack tells nothing until the kernel's frames have names. */
function hasNamedStacks({ schedule: { trace }, names }: Groundwork): boolean {
  if (!hasAnyStack(trace.stacks)) return false;
  for (let row = 0, tried = 0; row < trace.events.count && tried < SWITCHES_TRIED; row++) {
    if (!hasStack(trace.stacks, row) || kindAt(trace, row) !== SWITCH) continue;
    if (names.kernelFunctionsOf(row).length > 1) return true;
    tried++;
  }
  return false;
}

/** What a recording may have that tells causes apart. Each name can stand in a sentence. */
const TESTS = {
  wakeups: hasWakeups,
  'system calls': (groundwork) => groundwork.resultOf(syscalls) !== undefined,
  'block requests': ({ schedule: { trace } }) =>
    wasEnabled(trace, BLOCK_ISSUE) && wasEnabled(trace, BLOCK_COMPLETE),
  interrupts: ({ schedule }) => schedule.interrupts !== undefined,
  'lock waits': (groundwork) => groundwork.resultOf(locks).seesWaits,
  'named kernel stacks': hasNamedStacks,
  'blocked reasons': ({ schedule }) => wasEnabled(schedule.trace, BLOCKED_REASON),
  timers: ({ schedule }) => wasEnabled(schedule.trace, TIMER_START),
  'page faults': ({ schedule }) => wasEnabled(schedule.trace, PAGE_FAULT),
  workqueues: ({ schedule }) => wasEnabled(schedule.trace, WORK_START),
  'throttling probes': ({ schedule }) => wasEnabled(schedule.trace, THROTTLE),
} satisfies Record<string, (groundwork: Groundwork) => boolean>;

export type Evidence = keyof typeof TESTS;

/** As excerpts store them. A name may be reworded, and its key may not. */
export const EVIDENCE_KEYS: Record<Evidence, string> = {
  wakeups: 'wakeups',
  'system calls': 'system calls',
  'block requests': 'block requests',
  interrupts: 'interrupts',
  'lock waits': 'lock waits',
  'named kernel stacks': 'stacks',
  'blocked reasons': 'blocked reasons',
  timers: 'timers',
  'page faults': 'page faults',
  workqueues: 'workqueues',
  'throttling probes': 'throttling probes',
};

export const evidenceIn = (groundwork: Groundwork) =>
  (Object.keys(TESTS) as Evidence[]).filter(
    (name) =>
      groundwork.schedule.trace.excerpt?.causes?.evidence.includes(EVIDENCE_KEYS[name]) ??
      TESTS[name](groundwork),
  );
