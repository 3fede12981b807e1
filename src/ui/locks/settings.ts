import type { LockView } from '../../scenario/locks';
import { useTraceView } from '../trace/view-state';

const DEFAULTS: LockView = {};

export const useLockView = () => useTraceView((view) => view.locks ?? DEFAULTS);

export function changeLockView(change: LockView): void {
  useTraceView.setState(({ locks }) => ({ locks: { ...locks, ...change } }));
}

/** Moves the timeline's cursor too. */
export function showInstant(ns: number): void {
  const atNs = Math.round(ns);
  useTraceView.setState({ cursorNs: atNs });
  changeLockView({ mode: 'instant', atNs });
}
