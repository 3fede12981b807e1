import { useEffect, useState } from 'react';
import { withoutUnset } from '../../base/json-values';
import type { RingScenario } from '../../scenario/ring';
import { useWithout } from '../kit/use-without';
import { adjustScenario } from '../shell/workspace';
import { useEngine } from '../worker/use-engine';

/** A scripted or timed run: its outline, and the frame at the player's step. */
export function useRun(shown: RingScenario, step: number, setStep: (step: number) => void) {
  const scenario = useWithout(shown, 'view', 'scriptText', 'shelved');
  const picked = shown.view?.block ?? null;
  const show = (change: RingScenario['view']) =>
    adjustScenario({ ...shown, view: withoutUnset({ ...shown.view, ...change }) });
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
    pane: shown.view?.pane,
    show,
  };
}

export type Run = ReturnType<typeof useRun>;
