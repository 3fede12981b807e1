import type { ViewStore } from '../session/view-state';

/** Shows the graph at an instant, and puts the timeline's cursor there. */
export function showInstant(view: ViewStore, ns: number): void {
  view.set({ cursorNs: Math.round(ns) });
  view.changeTab('locks', { mode: 'instant' });
}
