import { FIRST_FIXED } from '../../base/counter-names';
import type { AssignPlay } from '../../engine/areas/assign';
import type { AssignStep } from '../../models/counters/assign/steps';

export type Algorithm = 'greedy' | 'kernel' | 'optimal';

/** How an edge, an event or a counter stands in the picture. */
export type Mark = 'idle' | 'trying' | 'barred' | 'held' | 'released' | 'short' | 'solution';

/** What the picture draws: a step of the search, or an answer. */
export interface Frame extends Pick<
  AssignStep,
  'event' | 'counter' | 'barred' | 'open' | 'held' | 'stack'
> {
  kind: AssignStep['kind'] | 'solution';
  /** The events and counters of the proof that nothing fits. */
  short?: { events: number[]; counters: number[] };
}

const NOBODY = { event: null, counter: null, barred: [], open: [], stack: [] };

export function answerFrame(play: AssignPlay, algorithm: Algorithm): Frame {
  if (algorithm === 'optimal') return { ...NOBODY, kind: 'solution', held: play.optimal.counters };
  return algorithm === 'greedy' ? play.greedyEnd : play.kernelEnd;
}

/** The last step of a failed search shows why it failed: the proof, or the solution it missed. */
export function stepFrame(play: AssignPlay, step: AssignStep): Frame {
  if (step.kind !== 'failure') return step;
  if (!play.proof) return answerFrame(play, 'optimal');
  return { ...NOBODY, kind: 'failure', held: play.events.map(() => -1), short: play.proof };
}

const heldMark = (frame: Frame): Mark => (frame.kind === 'solution' ? 'solution' : 'held');

export function edgeMark(frame: Frame, event: number, counter: number): Mark {
  if (frame.short?.events.includes(event) && frame.short.counters.includes(counter)) return 'short';
  if (frame.held[event] === counter) return heldMark(frame);
  if (frame.event !== event) return 'idle';
  if (frame.kind === 'restore') return frame.counter === counter ? 'released' : 'idle';
  if (frame.kind === 'fail') return 'barred';
  if (frame.open.includes(counter)) return 'trying';
  return frame.kind === 'try' && frame.barred.includes(counter) ? 'barred' : 'idle';
}

export function eventMark(frame: Frame, event: number): Mark {
  if (frame.short?.events.includes(event)) return 'short';
  if (frame.held[event] >= 0) return heldMark(frame);
  if (frame.kind === 'solution') return 'barred';
  if (frame.event !== event) return 'idle';
  return frame.kind === 'fail' ? 'barred' : frame.kind === 'restore' ? 'released' : 'trying';
}

/** The event on a counter; `isUpperHalf` where it is there as the second counter of a pair. */
export function holderOf(play: AssignPlay, frame: Frame, counter: number) {
  const event = frame.held.indexOf(counter);
  if (event >= 0) return { event, isUpperHalf: false };
  const below = counter > 0 && counter < FIRST_FIXED ? frame.held.indexOf(counter - 1) : -1;
  return below >= 0 && play.events[below].pair ? { event: below, isUpperHalf: true } : undefined;
}

export function counterMark(play: AssignPlay, frame: Frame, counter: number): Mark {
  if (frame.short?.counters.includes(counter)) return 'short';
  if (holderOf(play, frame, counter)) return heldMark(frame);
  if (frame.event === null || !play.events[frame.event].allowed.includes(counter)) return 'idle';
  return edgeMark(frame, frame.event, counter);
}

/** An edge between two columns of evenly spread rows, in a box of 100 by 100. */
export function edgePath(row: number, rows: number, toRow: number, toRows: number): string {
  const from = (100 * (row + 0.5)) / rows;
  const to = (100 * (toRow + 0.5)) / toRows;
  return `M0 ${from}C50 ${from} 50 ${to} 100 ${to}`;
}
