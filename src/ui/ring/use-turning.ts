import { easeCubicInOut, timer } from 'd3';
import { useEffect, useRef, useState } from 'react';

export const MOTION_MS = 420;

/** Eases positions on the dial to their targets: clockwise when playing forward, else back. */
export function useTurning(targets: number[], forward: boolean): number[] {
  const [shown, setShown] = useState(targets);
  const latest = useRef(targets);
  const key = targets.join();
  useEffect(() => {
    const to = key.split(',').map(Number);
    const from = latest.current;
    const duration = matchMedia('(prefers-reduced-motion: reduce)').matches ? 0 : MOTION_MS;
    const clock = timer((elapsed) => {
      const left = elapsed >= duration ? 0 : 1 - easeCubicInOut(elapsed / duration);
      latest.current = to.map((target, index) => {
        const ahead = (target - (from[index] ?? target) + 1) % 1;
        const way = forward || ahead === 0 ? ahead : ahead - 1;
        return left === 0 ? target : (target - way * left + 1) % 1;
      });
      setShown(latest.current);
      if (left === 0) clock.stop();
    });
    return () => clock.stop();
  }, [key, forward]);
  return shown.length === targets.length ? shown : targets;
}
