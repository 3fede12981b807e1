import { createStore } from 'zustand';
import type { Sort } from '../../../base/table';
import {
  threadOfTrack,
  type NumberSeries,
  type Target,
  type TimeRange,
  type TrackId,
} from '../../../base/tracks';
import type { StoredView } from '../../../scenario/trace';
import type { TabName, TabViews } from '../../../scenario/trace-tabs';
import { clampViewport, contains, panned, withMargins, zoomed } from './viewport';

export interface Selection {
  track: TrackId;
  /** A time in the selected slice. Without it, the track as a whole is selected. */
  ns?: number;
}

/** The fields that always have a value in an open trace. */
type Defaulted = 'viewport' | 'search' | 'order' | 'byProcess' | 'collapsed' | 'side' | 'tab';

/**
 * Where the user is in a trace: the fields of the link's schema, with threads given by their tracks.
 * All times are nanoseconds since the trace's first event.
 */
export type TraceView = Omit<StoredView, Defaulted | 'range' | 'selection' | 'pins'> &
  Required<Pick<StoredView, Defaulted>> & {
    /** What tables and statistics cover; null for the whole trace. */
    range: TimeRange | null;
    selection: Selection | null;
    pins: TrackId[];
  };

export type GroupId = TraceView['collapsed'][number];
/** The group that holds the CPUs. Processes go by their pid, and other groups by their title. */
export const CPU_GROUP = 0;

export const selectedThreadOf = ({ selection }: TraceView) => threadOfTrack(selection?.track);

/** What the user is doing at the moment, which no link holds. */
export interface Gestures {
  /** The time under the pointer, while it is over the tracks. */
  hoverNs: number | null;
  /** Goes up when the selected track should scroll into view. */
  reveals: number;
  /** Goes up before a move that Back should undo. */
  jumps: number;
  /** Results of SQL that are drawn as tracks. */
  series: NumberSeries[];
}

export type ViewStore = ReturnType<typeof createViewStore>;

const toggled = <Item>(list: Item[], item: Item) =>
  list.includes(item) ? list.filter((other) => other !== item) : [...list, item];

/** One trace's view state, and the moves that change it. */
export function createViewStore(first: TraceView, durationNs: number) {
  const store = createStore(() => first);
  const gestures = createStore<Gestures>(() => ({
    hoverNs: null,
    reveals: first.selection ? 1 : 0,
    jumps: 0,
    series: [],
  }));
  const get = store.getState;
  const set = (change: Partial<TraceView>) => store.setState(change);
  const scrollToSelection = () => gestures.setState(({ reveals }) => ({ reveals: reveals + 1 }));

  const setViewport = (wanted: TimeRange) => set({ viewport: clampViewport(wanted, durationNs) });
  const pan = (share: number) => setViewport(panned(get().viewport, share));
  const fit = (range: TimeRange) => setViewport(withMargins(range));

  /** Moves the viewport only if the time is outside it. */
  function panTo(ns: number): void {
    const { fromNs, toNs } = get().viewport;
    if (!contains({ fromNs, toNs }, ns)) pan((ns - fromNs) / (toNs - fromNs) - 0.5);
  }

  function setRange(oneNs: number, otherNs: number): void {
    const within = (ns: number) => Math.round(Math.min(Math.max(ns, 0), durationNs));
    const [fromNs, toNs] = [within(Math.min(oneNs, otherNs)), within(Math.max(oneNs, otherNs))];
    set({ range: fromNs < toNs ? { fromNs, toNs } : null });
  }

  function select(selection: Selection | null): void {
    const side = selection ? 'selection' : 'findings';
    set({ selection, side, span: undefined, showsPath: false, showsContext: false });
  }

  /** Selects, and scrolls to the track. */
  function goTo(selection: Selection): void {
    select(selection);
    scrollToSelection();
    if (selection.ns !== undefined) panTo(selection.ns);
  }

  /** In an excerpt, a target may reach past an edge. */
  const middleOf = ({ fromNs, toNs }: Target) =>
    (Math.max(fromNs, 0) + Math.min(toNs, durationNs)) / 2;

  /** Zooms to a time on a track, and selects the slice in its middle. */
  function reveal(target: Target): void {
    const { track, fromNs, toNs } = target;
    if (toNs > fromNs) fit({ fromNs, toNs });
    goTo({ track, ns: middleOf(target) });
    set({ showsContext: true });
  }

  /** Makes the next change a new entry in the browser's history. */
  const markJump = () => gestures.setState(({ jumps }) => ({ jumps: jumps + 1 }));

  /** Like `reveal`, but Back returns, and tabs that were given all the room yield it. */
  function jumpTo(target: Target): void {
    markJump();
    reveal(target);
    if (get().maximised) set({ maximised: undefined });
  }

  /** Selects a span of a thread, so that the side panel shows its causes and its critical path. */
  function selectSpan(track: TrackId, span: NonNullable<TraceView['span']>): void {
    select({ track, ns: (span.fromNs + span.toNs) / 2 });
    set({ span });
  }

  /** Shows the view of a link, or of an entry in the browser's history. */
  function replace(view: TraceView): void {
    store.setState(view, true);
    if (view.selection) scrollToSelection();
  }

  return {
    store,
    gestures,
    get,
    set,
    replace,
    setViewport,
    pan,
    panTo,
    fit,
    setRange,
    select,
    goTo,
    reveal,
    /** Whether `reveal` makes that selection of the target. */
    isRevealed: (target: Target, selection: Selection | null) =>
      selection?.track === target.track && selection.ns === middleOf(target),
    selectSpan,
    fitWhole: () => fit({ fromNs: 0, toNs: durationNs }),
    zoom: (factor: number, aboutNs: number) => setViewport(zoomed(get().viewport, factor, aboutNs)),
    hover: (hoverNs: number | null) => gestures.setState({ hoverNs }),
    markJump,
    jumpTo,
    /** It opens the processes, so that the threads that it finds show. */
    searchFor: (search: string) =>
      set({
        search,
        collapsed: get().collapsed.filter(
          (group) => typeof group === 'string' || group === CPU_GROUP,
        ),
      }),
    togglePin: (track: TrackId) => set({ pins: toggled(get().pins, track) }),
    sortTable: (table: string, sort: Sort) =>
      set({
        sorts: [{ table, ...sort }, ...(get().sorts ?? []).filter((old) => old.table !== table)],
      }),
    toggleGroup: (group: GroupId) => set({ collapsed: toggled(get().collapsed, group) }),
    changeTab: <Name extends TabName>(tab: Name, change: Partial<TabViews[Name]>) =>
      set({ [tab]: { ...get()[tab], ...change } }),
  };
}
