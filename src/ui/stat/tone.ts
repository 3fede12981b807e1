import type { Prediction } from '../../models/counters/predict/prediction';
import type { Tone } from '../kit/Workbench';

/** Green only for what holds on every PMU, with nothing assumed or left out. */
export function toneOf({ events, assumptions, aborts }: Prediction): Tone {
  const shares = events.flatMap(({ running, otherPmu }) => [running, otherPmu?.running ?? 1]);
  if (aborts || shares.includes(0)) return 'bad';
  if (shares.some((share) => share < 1)) return 'warn';
  const isSure = assumptions.length === 0 && events.every(({ modelled }) => modelled !== false);
  return isSure ? 'good' : 'info';
}
