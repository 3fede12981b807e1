import { tableOf, type Column, type TableData } from '../../base/table';
import { cpuTrack, type Target, type TimeRange } from '../../base/tracks';
import type { Trace } from '../../trace/trace';
import type { Lanes } from '../lanes';
import { NO_SPAN } from '../span-log';
import { interruptName } from './interrupt-lanes';

export const INTERRUPTS = { id: 'interrupts', title: 'Interrupts' };

interface InterruptRow {
  name: string;
  cpu: number;
  count: number;
  totalNs: number;
  longest: Target;
}

const lengthOf = ({ fromNs, toNs }: TimeRange) => toNs - fromNs;

export function interruptTable(trace: Trace, lanes: Lanes, range: TimeRange): TableData {
  const rows: InterruptRow[] = [];
  for (let cpu = 0; cpu < lanes.count; cpu++) {
    const byName = new Map<string, InterruptRow>();
    const [first, end] = lanes.within(cpu, range.fromNs, range.toNs);
    for (let slice = first; slice < end; slice++) {
      const entry = lanes.value[slice];
      if (entry === NO_SPAN) continue;
      const name = interruptName(trace, entry);
      const target = {
        track: cpuTrack(cpu),
        fromNs: lanes.startNs(slice),
        toNs: lanes.endNs(cpu, slice),
      };
      if (!byName.has(name)) byName.set(name, { name, cpu, count: 0, totalNs: 0, longest: target });
      const row = byName.get(name)!;
      // After an interrupt within it, it goes on in a new slice.
      row.count += Number(lanes.row[slice] === entry);
      row.totalNs += lanes.overlapNs(cpu, slice, range.fromNs, range.toNs);
      if (lengthOf(target) > lengthOf(row.longest)) row.longest = target;
    }
    rows.push(...byName.values());
  }
  const columns: Column<InterruptRow>[] = [
    { id: 'interrupt', title: 'Interrupt', unit: 'text', value: ({ name }) => name },
    { id: 'cpu', title: 'CPU', unit: 'id', value: ({ cpu }) => cpu },
    { id: 'count', title: 'Count', unit: 'count', value: ({ count }) => count },
    {
      id: 'total_ns',
      title: 'Total',
      unit: 'duration',
      hint: 'Without the interrupts that came within it',
      hasBars: true,
      value: ({ totalNs }) => totalNs,
    },
    {
      id: 'share',
      title: 'Of the CPU',
      unit: 'share',
      value: ({ totalNs }) => totalNs / lengthOf(range),
    },
    {
      id: 'max_ns',
      title: 'Longest unbroken',
      unit: 'duration',
      hasBars: true,
      value: ({ longest }) => lengthOf(longest),
    },
  ];
  return tableOf(
    { ...INTERRUPTS, columns, sortBy: 'total_ns', target: ({ longest }) => longest },
    rows,
  );
}
