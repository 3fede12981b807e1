/** Why a CPU's events are missing for a time, and how that is put to users. */
export const GAP_CAUSES = {
  lost: 'the tracer lost events',
  overwritten: 'older events may have been overwritten',
  'buffer-full': 'a buffer was full',
  unselected: 'the recorder was given other CPUs',
  unread: 'that part of the file is missing or damaged',
  silent: 'threads ran there, but the file has no events for it',
  'missing-switches': 'switches are missing',
} as const;

export type GapCause = keyof typeof GAP_CAUSES;

/** As the kernel prints a CPU list: `0-2,5`. */
export function formatCpuList(cpus: Iterable<number>): string {
  const runs: [first: number, last: number][] = [];
  for (const cpu of [...new Set(cpus)].sort((a, b) => a - b)) {
    const run = runs.at(-1);
    if (run?.[1] === cpu - 1) run[1] = cpu;
    else runs.push([cpu, cpu]);
  }
  return runs.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(',');
}
