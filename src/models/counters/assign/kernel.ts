import { ASSIGN_LIMITS, KERNEL_STACK_DEPTH } from '../../../base/assign-limits';
import { FIRST_FIXED } from '../../../base/counter-names';
import { type Constraint, lowestBit, weightOf } from './constraint';

/** Told of everything that the search does. `event` is a position in the list. */
export interface SearchObserver {
  /** Before each look for a counter. Returning false abandons the search. */
  look(event: number, start: number): boolean;
  place(event: number, counter: number, generalCount: number): void;
  /** `kept` is false when the stack was full. */
  save(event: number, kept: boolean): void;
  /** `refused` is a free counter that gpmax barred, or NO_COUNTER. */
  fail(event: number, refused: number): void;
  restore(event: number, counter: number, generalCount: number): void;
}

export interface SearchOptions {
  stackDepth?: number;
  /** Unlike the kernel, give back a unit of gpmax on each restore. */
  freeRetries?: boolean;
  observer?: SearchObserver;
}

export const NO_COUNTER = -1;

const KERNEL_OPTIONS: SearchOptions = {};
const MAX_EVENTS = 64;
const SAVED_WORDS = 4;

// Shared between calls, since the planner's searches make millions of them.
const order = new Uint8Array(MAX_EVENTS);
const weights = new Uint8Array(MAX_EVENTS);
const stack = new Int32Array(ASSIGN_LIMITS.stackDepth * SAVED_WORDS);

/** Fills `order` by rising weight, ties in list order. */
function sortByWeight(constraints: readonly Constraint[]): void {
  if (constraints.length > MAX_EVENTS) throw new RangeError(`More than ${MAX_EVENTS} events.`);
  for (let event = 0; event < constraints.length; event++) {
    const weight = weightOf(constraints[event]);
    let at = event;
    for (; at > 0 && weights[at - 1] > weight; at--) {
      weights[at] = weights[at - 1];
      order[at] = order[at - 1];
    }
    weights[at] = weight;
    order[at] = event;
  }
}

/** List positions, in the order in which the kernel visits them. */
export function visitOrder(constraints: readonly Constraint[]): number[] {
  sortByWeight(constraints);
  return Array.from(order.subarray(0, constraints.length));
}

/** Fixed counters come first, and `start` applies to general ones only. */
function firstFree(event: Constraint, general: number, fixed: number, start: number): number {
  const freeFixed = event.fixed & ~fixed;
  if (freeFixed !== 0) return FIRST_FIXED + lowestBit(freeFixed);
  const taken = event.pair ? general | (general >>> 1) : general;
  const free = event.general & ~taken & (-1 << start);
  return free === 0 ? NO_COUNTER : lowestBit(free);
}

/**
 * What perf_assign_events() does in Linux 6.12: places all events or none. On success `counters`
 * holds each event's counter in the kernel's numbering (the lower one of a pair); on failure it
 * holds leftovers. Allocates nothing.
 */
export function assignEvents(
  constraints: readonly Constraint[],
  gpmax: number,
  counters: Record<number, number>,
  { stackDepth = KERNEL_STACK_DEPTH, freeRetries = false, observer } = KERNEL_OPTIONS,
): boolean {
  sortByWeight(constraints);
  let turn = 0;
  let start = 0;
  let usedGeneral = 0;
  let usedFixed = 0;
  let generalCount = 0;
  let saved = 0;

  while (turn < constraints.length) {
    const event = order[turn];
    const constraint = constraints[event];
    if (observer && !observer.look(event, start)) return false;
    const counter = firstFree(constraint, usedGeneral, usedFixed, start);

    if (counter === NO_COUNTER || (counter < FIRST_FIXED && generalCount >= gpmax)) {
      observer?.fail(event, counter);
      if (saved === 0) return false;
      const top = --saved * SAVED_WORDS;
      turn = stack[top];
      const held = counters[order[turn]];
      usedGeneral = stack[top + 1] & ~(1 << held);
      usedFixed = stack[top + 2];
      // The saved count includes this event, and the retry will count it again.
      generalCount = stack[top + 3] - (freeRetries ? 1 : 0);
      start = held + 1;
      observer?.restore(order[turn], held, generalCount);
      continue;
    }

    if (counter >= FIRST_FIXED) {
      usedFixed |= 1 << (counter - FIRST_FIXED);
    } else {
      usedGeneral |= (constraint.pair ? 3 : 1) << counter;
      generalCount++;
    }
    counters[event] = counter;
    observer?.place(event, counter, generalCount);

    if (constraint.overlap) {
      const kept = saved < stackDepth;
      if (kept) {
        const top = saved++ * SAVED_WORDS;
        stack[top] = turn;
        stack[top + 1] = usedGeneral;
        stack[top + 2] = usedFixed;
        stack[top + 3] = generalCount;
      }
      observer?.save(event, kept);
    }
    turn++;
    start = 0;
  }
  return true;
}
