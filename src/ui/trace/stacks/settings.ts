import { useMemo } from 'react';
import type { FrameName } from '../../../base/frame-names';
import { frameKey } from '../../../base/frame-names';
import type { TraceInfo } from '../../../engine/trace-queries/info';
import type { StacksView } from '../../../scenario/stacks';
import { useTabView, useTrace } from '../session/context';

export type WeighingInfo = TraceInfo['weighings'][number];

/** The paths in a view's state hold only for one shape of tree. */
export const NO_PATHS = { zoom: undefined, selected: undefined, toggled: undefined };

export function useWeighing(): WeighingInfo {
  const { weighings } = useTrace().info;
  const [{ weight }] = useTabView('stacks');
  return weighings.find(({ id }) => id === weight) ?? weighings[0];
}

/** The settings less those that a question does not depend on, so that their changes do not ask it again. */
export function useSettingsWithout(...ignored: (keyof StacksView)[]): StacksView {
  const [settings] = useTabView('stacks');
  const text = JSON.stringify({
    ...settings,
    ...Object.fromEntries(ignored.map((name) => [name, undefined])),
  });
  return useMemo(() => JSON.parse(text) as StacksView, [text]);
}

interface Nested {
  name: FrameName;
  parent: number;
  depth: number;
}

/** The keys of the frames from the root down to the one at `index`. */
export function pathTo(frames: readonly Nested[], index: number): string[] {
  const path: string[] = [];
  for (let at = index; at >= 0 && frames[at].depth > 0; at = frames[at].parent)
    path.push(frameKey(frames[at].name));
  return path.reverse();
}

/** The index of the frame at the end of the path, or -1. Each frame comes after its parent. */
export function indexOfPath(
  frames: readonly Nested[],
  path: readonly string[] | undefined,
): number {
  if (!path) return -1;
  let found = frames.at(0)?.depth === 0 ? 0 : -1;
  let depth = 0;
  for (let at = found + 1; at < frames.length && depth < path.length; at++) {
    if (frames[at].parent !== found || frameKey(frames[at].name) !== path[depth]) continue;
    found = at;
    depth++;
  }
  return depth === path.length ? found : -1;
}
