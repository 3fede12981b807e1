import { useEffect, useState } from 'react';
import type { RingScenario } from '../../scenario/ring';
import { useWorkspace } from '../shell/workspace';
import { useEngine } from '../worker/use-engine';

/** A scripted or timed run: its outline, and the frame at the player's step. */
export function useRun(scenario: RingScenario, step: number, setStep: (step: number) => void) {
  // A pick lasts through edits, but not into another example.
  const visit = useWorkspace(({ visits }) => visits);
  const [choice, setChoice] = useState<{ block: number | null; visit: number }>();
  const picked = choice?.visit === visit ? choice.block : null;
  const pick = (block: number | null) => setChoice({ block, visit });
  const isRun = !scenario.sizing;
  const outline = useEngine('ring', 'outline', isRun ? [scenario] : null);
  const isCurrent = outline.question?.[0] === scenario;
  const frame = useEngine('ring', 'frame', isCurrent ? [scenario, step, picked] : null);

  const last = isCurrent && outline.value ? outline.value.positions - 1 : Infinity;
  useEffect(() => {
    if (step > last) setStep(last);
  }, [step, last, setStep]);

  const position = frame.value?.position ?? 0;
  const [motion, setMotion] = useState({ position, forward: true });
  if (motion.position !== position) setMotion({ position, forward: position > motion.position });

  return {
    outline: outline.value,
    frame: frame.value,
    error: outline.error ?? frame.error,
    forward: motion.forward,
    picked,
    pick,
  };
}

export type Run = ReturnType<typeof useRun>;
