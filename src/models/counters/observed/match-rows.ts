import { GENERIC_NAMES } from '../input/legacy-names';
import type { Session } from '../input/session';
import type { Prediction } from '../predict/prediction';
import type { ObservedRow } from './read-output';

/** An event's row and, on a hybrid, its row on the other PMU. */
export type Rows = (ObservedRow | undefined)[];

/** perf may add :u to a name, or wrap it in the name of a PMU. */
function partsOf(printed: string) {
  const lowerCase = printed.toLowerCase();
  const wrapped = /^(cpu\w*|armv\w+)\/([^/]*)\/:?(\w*)$/.exec(lowerCase);
  const inner = wrapped ? wrapped[2] : lowerCase;
  const [, name = inner, own = ''] = /^(.*)[:/]([ukhigsbrpdew]{0,6})$/.exec(inner) ?? [];
  const modes = (own + (wrapped?.[3] ?? '')).replace(/[^ukh]/g, '');
  const half = wrapped?.[1].startsWith('cpu_') ? wrapped[1] : undefined;
  return { half, name: GENERIC_NAMES.get(name) ?? name, modes };
}

/** For each event, its rows: with the same modifiers if there are such, and in order among equals. */
export function rowsOfEvents(
  session: Session,
  { events }: Prediction,
  rows: readonly ObservedRow[],
) {
  const free = rows.map((row) => ({ row, ...partsOf(row.name) }));
  const matched = events.map((): Rows => [undefined, undefined]);
  const wanted = session.events.map(({ label, modifiers }) => ({
    name: partsOf(label).name,
    modes: modifiers.replace(/[^ukh]/g, ''),
  }));
  for (const needsModes of [true, false]) {
    for (const [index, event] of wanted.entries()) {
      const { pmu, otherPmu } = events[index];
      for (const side of otherPmu ? [0, 1] : [0]) {
        const isHere = (half?: string) =>
          side ? half === otherPmu?.pmu : !half || half === (pmu ?? half);
        const at = free.findIndex(
          ({ name, half, modes }) =>
            name === event.name && (!needsModes || modes === event.modes) && isHere(half),
        );
        if (at >= 0) matched[index][side] ??= free.splice(at, 1)[0].row;
      }
    }
  }
  const isOnUnusedHalf = ({ half, name }: (typeof free)[number]) =>
    half !== undefined && wanted.some((event) => event.name === name);
  return {
    matched,
    strangers: free.filter((row) => !isOnUnusedHalf(row)).map(({ row }) => row.name),
  };
}
