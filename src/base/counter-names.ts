/** Counters go by the kernel's numbers: gpN is N, fixedN is 32+N and topdown metric N is 48+N. */
export const FIRST_FIXED = 32;
export const FIRST_METRIC = 48;

export function counterName(counter: number): string {
  if (counter >= FIRST_METRIC) return `metric${counter - FIRST_METRIC}`;
  return counter >= FIRST_FIXED ? `fixed${counter - FIRST_FIXED}` : `gp${counter}`;
}

/** "a", "a and b", "a, b and c". */
export function listOf(items: readonly string[]): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;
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
