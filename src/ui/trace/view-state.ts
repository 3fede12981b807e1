import { create } from 'zustand';
import type { TimeRange } from '../../analysis/sched/thread-stats';
import type { TraceScenario, TrackOrder } from '../../scenario/trace';

export interface Selection {
  thread: number;
  /** A time in the selected slice. Without it, the thread as a whole is selected. */
  ns?: number;
}

/** Where the user is in the open trace. All times are nanoseconds since its first event. */
export interface TraceView {
  durationNs: number;
  viewport: TimeRange;
  /** What tables and statistics cover; null for the whole trace. */
  range: TimeRange | null;
  /** Follows the pointer over the timeline, and stays when it leaves. */
  cursorNs: number | null;
  selection: Selection | null;
  showsPath: boolean;
  /** The selection's CPU and waker are pinned. Not after a click on a track, which must not shift under the pointer. */
  showsContext: boolean;
  /** Goes up when the selected thread's track should scroll into view. */
  reveals: number;
  search: string;
  order: TrackOrder;
  byProcess: boolean;
  pins: number[];
  collapsed: number[];
  relativeTime: boolean;
  side: 'findings' | 'selection';
  tab: NonNullable<TraceScenario['tab']>;
  events: NonNullable<TraceScenario['events']>;
  locks: TraceScenario['locks'];
}

export function freshView(durationNs: number): TraceView {
  return {
    durationNs,
    viewport: { fromNs: 0, toNs: Math.max(durationNs, MIN_SPAN_NS) },
    range: null,
    cursorNs: null,
    selection: null,
    showsPath: false,
    showsContext: false,
    reveals: 0,
    search: '',
    order: 'running',
    byProcess: true,
    pins: [],
    collapsed: [],
    relativeTime: false,
    side: 'findings',
    tab: 'threads',
    events: {},
    locks: undefined,
  };
}

const MIN_SPAN_NS = 50;
/** When a slice is fitted, this much of its length is shown on each side. */
const FIT_MARGIN = 0.35;

export const useTraceView = create<TraceView>(() => freshView(0));
const { getState, setState } = useTraceView;

export function clampViewport({ fromNs, toNs }: TimeRange, durationNs: number): TimeRange {
  const whole = Math.max(durationNs, MIN_SPAN_NS);
  const span = Math.min(Math.max(toNs - fromNs, MIN_SPAN_NS), whole);
  const start = Math.min(Math.max((fromNs + toNs - span) / 2, 0), whole - span);
  return { fromNs: start, toNs: start + span };
}

export function setViewport(wanted: TimeRange): void {
  setState({ viewport: clampViewport(wanted, getState().durationNs) });
}

/** A factor below 1 zooms in. `aboutNs` stays where it is on screen. */
export function zoom(factor: number, aboutNs: number): void {
  const { fromNs, toNs } = getState().viewport;
  const scale = Math.max(factor, MIN_SPAN_NS / (toNs - fromNs));
  setViewport({
    fromNs: aboutNs - (aboutNs - fromNs) * scale,
    toNs: aboutNs + (toNs - aboutNs) * scale,
  });
}

/** By a share of the viewport's width. */
export function pan(share: number): void {
  const { fromNs, toNs } = getState().viewport;
  const shift = share * (toNs - fromNs);
  setViewport({ fromNs: fromNs + shift, toNs: toNs + shift });
}

export function fit({ fromNs, toNs }: TimeRange): void {
  const margin = FIT_MARGIN * (toNs - fromNs);
  setViewport({ fromNs: fromNs - margin, toNs: toNs + margin });
}

/** Moves the viewport only if the time is outside it. */
export function panTo(ns: number): void {
  const { fromNs, toNs } = getState().viewport;
  if (ns < fromNs || ns > toNs) pan((ns - fromNs) / (toNs - fromNs) - 0.5);
}

export function setRange(oneNs: number, otherNs: number): void {
  const within = (ns: number) => Math.round(Math.min(Math.max(ns, 0), getState().durationNs));
  const [fromNs, toNs] = [within(Math.min(oneNs, otherNs)), within(Math.max(oneNs, otherNs))];
  setState({ range: fromNs < toNs ? { fromNs, toNs } : null });
}

export function select(selection: Selection | null): void {
  setState({
    selection,
    showsPath: false,
    showsContext: false,
    side: selection ? 'selection' : 'findings',
  });
}

/** Selects, and scrolls to the thread's track. */
export function goTo(selection: Selection): void {
  select(selection);
  setState(({ reveals }) => ({ reveals: reveals + 1 }));
  if (selection.ns !== undefined) panTo(selection.ns);
}

/** Zooms to a time on a thread's track, and selects the slice in its middle. */
export function reveal({ thread, fromNs, toNs }: TimeRange & { thread: number }): void {
  fit({ fromNs, toNs });
  goTo({ thread, ns: (fromNs + toNs) / 2 });
  setState({ showsContext: true });
}

const toggled = (list: number[], item: number) =>
  list.includes(item) ? list.filter((other) => other !== item) : [...list, item];

export const togglePin = (thread: number) =>
  setState(({ pins }) => ({ pins: toggled(pins, thread) }));
export const toggleGroup = (group: number) =>
  setState(({ collapsed }) => ({ collapsed: toggled(collapsed, group) }));
