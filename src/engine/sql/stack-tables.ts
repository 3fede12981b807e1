import type { Analysis } from '../../analysis/analyse';
import { sampledEvents } from '../../analysis/samples/sampled-events';
import { listAt, ListTable, type Lists } from '../../trace/list-table';
import { MAX_STACK_DEPTH } from '../../trace/stack-log';
import { hasStack, periodOf } from '../../trace/stacks';
import { EVENT_COLUMNS, eventRows } from './event-rows';
import { threadValues } from './schedule-tables';
import { COMM, declareTable } from './table';

export const STACK_ID = ['INTEGER', 'Its stack in `stacks`'] as const;
const NO_STACK = -1;

const known = new WeakMap<Analysis, { ofRow: Int32Array; lists: Lists }>();

/** Numbers the distinct stacks of all events, so that every table has the same ids. */
function namedStacks(analysis: Analysis) {
  if (known.has(analysis)) return known.get(analysis)!;
  const { events, stacks } = analysis.schedule.trace;
  const table = new ListTable();
  // A stack may have a recorded and an unwound part.
  const frames = new Int32Array(2 * MAX_STACK_DEPTH);
  const ofRow = new Int32Array(events.count).fill(NO_STACK);
  for (let row = 0; row < events.count; row++) {
    const depth = hasStack(stacks, row) ? analysis.names.writeFunctions(row, frames, 0) : 0;
    for (let at = 0; at < depth; at++) table.push(frames[at]);
    if (depth > 0) ofRow[row] = table.intern();
  }
  return known.set(analysis, { ofRow, lists: table.lists() }).get(analysis)!;
}

export function stackIds(analysis: Analysis, rows: Uint32Array) {
  const { ofRow } = namedStacks(analysis);
  return (at: number) => (ofRow[rows[at]] === NO_STACK ? null : ofRow[rows[at]]);
}

const unlessEmpty = <Item>(items: Item[]) => (items.length > 0 ? items : undefined);

export const samplesTable = declareTable({
  name: 'samples',
  about: "Each sample, the idle tasks' too.",
  columns: {
    ...EVENT_COLUMNS,
    comm: COMM,
    event: ['VARCHAR', 'What was sampled, such as cycles'],
    period: ['BIGINT', 'How much of that the sample stands for'],
    function: ['VARCHAR', 'The innermost function'],
    stack_id: STACK_ID,
  },
  source: ({ schedule }) =>
    unlessEmpty(sampledEvents(schedule.trace).filter(({ sampling }) => sampling)),
  needs: 'samples',
  rows(sampled, analysis) {
    const { trace, threads } = analysis.schedule;
    const { type, tid, time } = trace.events;
    const { rows, common } = eventRows(
      trace,
      Uint8Array.from(trace.types, ({ id }) => Number(sampled.some(({ isOwn }) => isOwn[id]))),
    );
    const { lists } = namedStacks(analysis);
    const stackId = stackIds(analysis, rows);
    const threadAt = (at: number) => threads.at(tid[rows[at]], time[rows[at]])?.index ?? -1;
    return {
      count: rows.length,
      values: {
        ...common,
        comm: threadValues(analysis, threadAt).comm,
        event: (at) => trace.types[type[rows[at]]].name,
        period: (at) => periodOf(trace.stacks, rows[at]),
        function(at) {
          const id = stackId(at);
          return id === null ? null : analysis.names.functions.all[listAt(lists, id)[0]].name;
        },
        stack_id: stackId,
      },
    };
  },
});

export const stacksTable = declareTable({
  name: 'stacks',
  about: 'Each frame of each distinct stack, of samples and of other events.',
  columns: {
    stack_id: ['INTEGER', 'It holds only within this recording'],
    depth: ['INTEGER', '0 is the innermost frame'],
    function: ['VARCHAR', 'As the flame graph names it'],
    file: ['VARCHAR', 'Its binary or module'],
    is_kernel: ['BOOLEAN', 'Whether the frame lies in the kernel'],
  },
  source: ({ schedule }) => unlessEmpty(sampledEvents(schedule.trace)),
  needs: 'stacks',
  rows(_, analysis) {
    const { lists } = namedStacks(analysis);
    const frames = Array.from({ length: lists.count }, (_, id) =>
      Array.from(listAt(lists, id), (frame, depth) => ({
        id,
        depth,
        frame: analysis.names.functions.all[frame],
      })),
    ).flat();
    return {
      count: frames.length,
      values: {
        stack_id: (row) => frames[row].id,
        depth: (row) => frames[row].depth,
        function: (row) => frames[row].frame.name,
        file: (row) => frames[row].frame.module || null,
        is_kernel: (row) => frames[row].frame.kind === 'kernel',
      },
    };
  },
});
