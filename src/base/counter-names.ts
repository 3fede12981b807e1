import { listOf } from './units';

/** Counters go by the kernel's numbers: gpN is N, fixedN is 32+N and topdown metric N is 48+N. */
export const FIRST_FIXED = 32;
export const FIRST_METRIC = 48;

export function counterName(counter: number): string {
  if (counter >= FIRST_METRIC) return `metric${counter - FIRST_METRIC}`;
  return counter >= FIRST_FIXED ? `fixed${counter - FIRST_FIXED}` : `gp${counter}`;
}

/** Rising counter numbers, with runs of three or more joined: "gp0–2 and fixed1". */
export function counterList(counters: readonly number[]): string {
  const runs: number[][] = [];
  for (const counter of counters) {
    const run = runs.at(-1);
    if (run?.at(-1) === counter - 1 && counter !== FIRST_METRIC) run.push(counter);
    else runs.push([counter]);
  }
  return listOf(
    runs.flatMap((run) =>
      run.length < 3
        ? run.map(counterName)
        : `${counterName(run[0])}–${counterName(run[run.length - 1]).replace(/^\D+/, '')}`,
    ),
  );
}
