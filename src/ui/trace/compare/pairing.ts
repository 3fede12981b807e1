import { proxy } from 'comlink';
import { createContext, use, useMemo } from 'react';
import type { Target } from '../../../base/tracks';
import type { Arguments } from '../../../engine/areas';
import type { Sides } from '../../../engine/areas/compare';
import { showInOther } from '../opening/other-session';
import { useScope, useTabView, useTrace } from '../session/context';
import type { TraceSession } from '../session/session';

export const SIDE_NAMES = ['Before', 'After'] as const;

/** The other trace, or undefined where two ranges of this one are compared. */
export const OtherContext = createContext<TraceSession | undefined>(undefined);

/** The first two arguments of every question about the comparison. */
export function useSides() {
  const client = use(OtherContext)?.client;
  const own = useScope();
  const [{ range = null, isOtherAfter = false }] = useTabView('compare');
  const sides = useMemo(
    (): Sides => ({ own, other: { search: own.search, range }, isOtherAfter }),
    [own, range, isOtherAfter],
  );
  const askOther = useMemo(
    () =>
      client &&
      proxy((...args: Arguments<'compare', 'answer'>) => client.call('compare', 'answer', ...args)),
    [client],
  );
  return [sides, askOther] as const;
}

/** Shows a moment of side 0 or 1 on the timeline. */
export function useShowMoment() {
  const { view } = useTrace();
  const other = use(OtherContext);
  const [{ isOtherAfter = false }] = useTabView('compare');
  return (side: number, target: Target) => {
    if (other && side === Number(isOtherAfter)) return showInOther(target);
    view.jumpTo(target);
    view.set({ maximised: false });
  };
}
