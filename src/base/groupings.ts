/** How threads are gathered into rows. `name` drops the numbers from their names. */
export const GROUPINGS = ['thread', 'name', 'process', 'cgroup'] as const;
export type Grouping = (typeof GROUPINGS)[number];
