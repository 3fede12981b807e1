import { tableOf, type Column, type TableData } from '../../base/table';
import type { Target } from '../../base/tracks';
import { askBoth, type AskSide, type Both } from './side';

interface Figures {
  name: string;
  count: number;
  totalNs: number;
  maxNs: number;
  p50Ns?: number;
  p99Ns?: number;
  worst: Target;
}

type Row = { name: string; both: Both<Figures | undefined> };

export type PairedTable = TableData & { worst: Both<Target | undefined>[] };

const SIDES = ['before', 'after'];

function paired(
  id: string,
  title: string,
  unit: Column<Row>['unit'],
  value: (figures: Figures, side: number) => number | undefined,
): Column<Row>[] {
  return SIDES.map((name, side) => ({
    id: `${name}_${id}`,
    title: `${title} ${name}`,
    unit,
    value: ({ both }) => both[side] && value(both[side], side),
  }));
}

/** The spans or the locks of both sides, by name, with the largest growth first. */
export async function pairedTable(
  sides: Both<AskSide>,
  kind: 'spans' | 'locks',
): Promise<PairedTable> {
  const facts = await askBoth(sides, (ask) => ask('facts'));
  const lists = await askBoth<Figures[]>(sides, (ask) => ask(kind));
  const byName = lists.map((list) => new Map(list.map((figures) => [figures.name, figures])));
  const rows = Array.from(new Set(lists.flat().map(({ name }) => name)), (name): Row => ({
    name,
    both: [byName[0].get(name), byName[1].get(name)],
  }));
  const inSecond = (amount: number, side: number) => (amount * 1e9) / facts[side].recordedNs;
  const columns: Column<Row>[] = [
    {
      id: 'name',
      title: kind === 'spans' ? 'Span' : 'Lock',
      unit: 'text',
      value: ({ name }) => name,
    },
    {
      id: 'change_ns_per_s',
      title: 'Change a second',
      unit: 'duration',
      hint: 'Of their total time, in each second of the recording',
      value: ({ both }) => inSecond(both[1]?.totalNs ?? 0, 1) - inSecond(both[0]?.totalNs ?? 0, 0),
    },
    ...paired('count', 'Count', 'count', ({ count }) => count),
    ...(kind === 'spans'
      ? [
          ...paired('p50_ns', 'p50', 'duration', ({ p50Ns }) => p50Ns),
          ...paired('p99_ns', 'p99', 'duration', ({ p99Ns }) => p99Ns),
        ]
      : paired('ns_per_s', 'A second', 'duration', ({ totalNs }, side) => inSecond(totalNs, side))),
    ...paired('max_ns', 'Max', 'duration', ({ maxNs }) => maxNs),
  ];
  const table = tableOf(
    {
      id: `compared-${kind}`,
      title: kind === 'spans' ? 'Spans' : 'Locks',
      columns,
      sortBy: 'change_ns_per_s',
    },
    rows,
  );
  return { ...table, worst: rows.map(({ both }) => [both[0]?.worst, both[1]?.worst]) };
}
