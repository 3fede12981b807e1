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
const LABELS = /^(type caller|pid comm|pid owner|address symbol( type)?|cgroup)( stacktrace)?$/;
const MAX_HEADING_CHARS = 400;

export interface Heading {
  columns: Column[];
  /** Set for the output of `-x`. */
  separator: string | undefined;
}

export function headingOf(line: string): Heading | undefined {
  if (line.length > MAX_HEADING_CHARS) return undefined;
  const text = line.toLowerCase();
  const separator = /^# output: [a-z ]+?([^a-z ]+) /.exec(text)?.[1];
  const words = separator ? text.slice('# output:'.length).replaceAll(separator, ' ') : text;
  let rest = words.trim().replace(/\s+/g, ' ');
  const columns: Column[] = [];
  for (;;) {
    const figure = FIGURES.find(({ title }) => rest.startsWith(`${title} `));
    if (!figure) break;
    columns.push(figure);
    rest = rest.slice(figure.title.length + 1);
  }
  const labels = LABELS.exec(rest)?.[1].split(' ');
  if (columns.length === 0 || !labels) return undefined;
  const named = labels.map((key): Column => ({ key, title: key, kind: 'text' }));
  return { columns: [...columns, ...named], separator };
}
