import type { Capacity } from './capacity';
import { pack } from './pack';
import type { Trial } from './trial';
import { inTypedOrder, merged, type Unit } from './unit';

/** Divides the units into the fewest groups that can each run, as far as the budget reaches. */
export function fewestGroups(
  trial: Trial,
  units: readonly Unit[],
  capacity: Capacity,
  hasBudget: () => boolean,
): Unit[][] {
  const known = new Map<string, boolean>();
  const runsAsGroup = (part: Unit[]) => {
    trial.work += part.length;
    const key = part.map(({ signature }) => signature).join('|');
    const runs = known.get(key) ?? trial.allCount([merged(part)]);
    known.set(key, runs);
    return runs;
  };
  const { bins } = pack(units, capacity.hardestFirst(units), {
    fits: (part) => capacity.mayFit(part) && runsAsGroup(inTypedOrder(part)),
    atLeast: Math.ceil(capacity.load),
    hasBudget,
  });
  return bins.map(inTypedOrder);
}
