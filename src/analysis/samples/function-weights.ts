import type { FrameName } from '../../base/frame-names';
import { tableOf, type Column, type Unit } from '../../base/table';
import type { Lists } from '../../trace/list-table';
import type { Weighing } from './weighings';

export interface FunctionWeight extends FrameName {
  self: number;
  /** A stack that holds it several times counts once. */
  total: number;
}

export const unitOfWeighing = ({ unit }: Pick<Weighing, 'unit'>): Unit =>
  unit === 'ns' ? 'duration' : 'count';

/** The functions with any weight, by their own first. Notes and threads are passed over: they are no code. */
export function functionWeights(
  { count, start, items }: Lists,
  weights: Float64Array,
  functions: readonly FrameName[],
): FunctionWeight[] {
  const [self, total] = [0, 1].map(() => new Float64Array(functions.length));
  const lastPath = new Uint32Array(functions.length);
  const isCode = Uint8Array.from(functions, ({ kind }) =>
    Number(kind !== 'note' && kind !== 'thread'),
  );
  for (let path = 1; path < count; path++) {
    const weight = weights[path];
    let isInnermost = true;
    for (let at = start[path]; weight > 0 && at < start[path + 1]; at++) {
      const id = items[at];
      if (isCode[id] === 0 || lastPath[id] === path) continue;
      if (isInnermost) self[id] += weight;
      isInnermost = false;
      lastPath[id] = path;
      total[id] += weight;
    }
  }
  return functions
    .flatMap((each, id) => (total[id] > 0 ? { ...each, self: self[id], total: total[id] } : []))
    .sort((a, b) => b.self - a.self || b.total - a.total);
}

/** Shares are of `whole`. */
export function functionTable(
  weighing: Weighing,
  rows: FunctionWeight[],
  whole: number,
  limit: number,
) {
  const unit = unitOfWeighing(weighing);
  const figures = (
    key: 'self' | 'total',
    title: string,
    hint: string,
  ): Column<FunctionWeight>[] => [
    {
      id: `${key}_share`,
      title: `${title} %`,
      unit: 'share',
      hasBars: true,
      value: (row) => row[key] / whole,
    },
    { id: unit === 'duration' ? `${key}_ns` : key, title, hint, unit, value: (row) => row[key] },
  ];
  const columns: Column<FunctionWeight>[] = [
    ...figures('self', 'Self', 'In the function itself'),
    ...figures('total', 'Total', 'In it and in all that it calls'),
    {
      id: 'file',
      title: 'File',
      unit: 'text',
      value: ({ module }) => module.slice(module.lastIndexOf('/') + 1),
    },
    { id: 'function', title: 'Function', unit: 'text', value: ({ name }) => name },
  ];
  return tableOf(
    { id: 'functions', title: 'Functions', columns, sortBy: 'self_share' },
    rows.slice(0, limit),
    rows.length,
  );
}
