import type { LockReport } from '../../base/lock-report';

type Column = LockReport['columns'][number];

const FIGURES: Column[] = [
  { key: 'acquired', title: 'acquired', kind: 'count' },
  { key: 'contended', title: 'contended', kind: 'count' },
  { key: 'waitNs', title: 'total wait', kind: 'time' },
  { key: 'maxWaitNs', title: 'max wait', kind: 'time' },
  { key: 'minWaitNs', title: 'min wait', kind: 'time' },
  { key: 'avgWaitNs', title: 'avg wait', kind: 'time' },
];
/** What follows the figures: by default, with -t, -o, -l and --lock-cgroup. */
const LABELS =
  /^(type caller|pid comm|pid owner|address symbol( type)?|cgroup)( stacktrace)?(?= |$)/i;
const MAX_HEADING_CHARS = 400;

export interface Heading {
  columns: Column[];
  /** Set for the output of `-x`. */
  separator: string | undefined;
  /** What follows the titles that are known, as it was written. */
  unknown: string;
}

/** Fixed-width exports and terminal logs pad lines with NULs. */
export const withoutNuls = (line: string) => line.replaceAll('\0', '').trim();

export function headingOf(line: string): Heading | undefined {
  if (line.length > MAX_HEADING_CHARS) return undefined;
  const separator = /^# output: [a-z ]+?([^a-z ]+) /i.exec(line)?.[1];
  const words = separator ? line.slice('# output:'.length).replaceAll(separator, ' ') : line;
  let rest = words.trim().replace(/\s+/g, ' ');
  const columns: Column[] = [];
  for (;;) {
    const figure = FIGURES.find(({ title }) => rest.toLowerCase().startsWith(`${title} `));
    if (!figure) break;
    columns.push(figure);
    rest = rest.slice(figure.title.length + 1);
  }
  const known = LABELS.exec(rest);
  // One title alone, such as "acquired", may start any sentence.
  if (columns.length < (known ? 1 : 2)) return undefined;
  const labels = known?.[1].toLowerCase().split(' ') ?? [];
  const unknown = rest.slice(known?.[0].length).trim();
  const named = labels.map((key): Column => ({ key, title: key, kind: 'text' }));
  return { columns: [...columns, ...named], separator, unknown };
}
