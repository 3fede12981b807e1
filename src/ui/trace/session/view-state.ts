import { createStore } from 'zustand';
import type { TimeRange } from '../../../analysis/sched/thread-stats';
import type { StoredView } from '../../../scenario/trace';
import type { TabName, TabViews } from '../../../scenario/trace-tabs';
import { clampViewport, contains, panned, withMargins, zoomed } from './viewport';

export interface Selection {
  thread: number;
  /** A time in the selected slice. Without it, the thread as a whole is selected. */
  ns?: number;
}

/** The fields that always have a value in an open trace. */
type Defaulted = 'viewport' | 'search' | 'order' | 'byProcess' | 'collapsed' | 'side' | 'tab';

/**
 * Where the user is in a trace: the fields of the link's schema, with threads given by index.
 * All times are nanoseconds since the trace's first event.
 */
export type TraceView = Omit<StoredView, Defaulted | 'range' | 'selection' | 'pins'> &
  Required<Pick<StoredView, Defaulted>> & {
    /** What tables and statistics cover; null for the whole trace. */
    range: TimeRange | null;
    selection: Selection | null;
    pins: number[];
  };

/** What the user is doing at the moment, which no link holds. */
export interface Gestures {
  /** The time under the pointer, while it is over the tracks. */
  hoverNs: number | null;
  /** Goes up when the selected thread's track should scroll into view. */
  reveals: number;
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
    set({ selection, side, showsPath: false, showsContext: false });
  }

  /** Selects, and scrolls to the thread's track. */
  function goTo(selection: Selection): void {
    select(selection);
    scrollToSelection();
    if (selection.ns !== undefined) panTo(selection.ns);
  }

  /** Zooms to a time on a thread's track, and selects the slice in its middle. */
  function reveal({ thread, fromNs, toNs }: TimeRange & { thread: number }): void {
    fit({ fromNs, toNs });
    goTo({ thread, ns: (fromNs + toNs) / 2 });
    set({ showsContext: true });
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
    fitWhole: () => fit({ fromNs: 0, toNs: durationNs }),
    zoom: (factor: number, aboutNs: number) => setViewport(zoomed(get().viewport, factor, aboutNs)),
    hover: (hoverNs: number | null) => gestures.setState({ hoverNs }),
    togglePin: (thread: number) => set({ pins: toggled(get().pins, thread) }),
    toggleGroup: (group: number) => set({ collapsed: toggled(get().collapsed, group) }),
    changeTab: <Name extends TabName>(tab: Name, change: Partial<TabViews[Name]>) =>
      set({ [tab]: { ...get()[tab], ...change } }),
  };
}
