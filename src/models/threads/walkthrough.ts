import type { Op } from '../../scenario/threads';
import { narrate, type Narration } from './narration';
import { formatOp } from './script-text';
import type { Lock, Shard, Thread } from './shard';
import { type TableDesign, type TableEvent, ThreadTable, type Totals } from './table';
import { type DrawnNode, drawTree } from './tree-picture';

const DEAD_SHOWN = 6;
const OPS_SHOWN_AROUND = 2;

/** What is known of the whole run. Step 0 is the empty table, and each event is one more. */
export interface Outline {
  steps: number;
  ops: number;
  rotationSteps: number[];
  totals: Totals;
  shardsUsed: number;
}

export interface FrameRequest {
  step: number;
  /** Without it, the shard that the step acts on. */
  shard?: number;
  columns: number;
}

type ThreadTag = Pick<Thread, 'serial' | 'tid' | 'refs'>;

export interface ShardPicture {
  index: number;
  lock: Lock;
  lastMatch: ThreadTag | null;
  nodes: DrawnNode[];
  /** The newest few, oldest first. */
  dead: ThreadTag[];
  deadCount: number;
  /** The serial of the thread that the step is about. */
  focus: number | null;
  /** The tids that the lookup has compared so far. */
  path: number[];
}

export interface ShardUse {
  threads: number;
  lookups: number;
  nodesVisited: number;
  lock: Lock;
}

export interface Frame extends Narration {
  step: number;
  /** -1 before the first op. */
  opIndex: number;
  nearbyOps: { index: number; text: string }[];
  /** Where the op before the step's and the one after it end. */
  previousOpEnd: number;
  nextOpEnd: number;
  activeShard: number | null;
  shard: ShardPicture;
  use: ShardUse[];
  totals: Totals;
}

export function outlineOf(design: TableDesign, ops: Op[]): Outline {
  let steps = 1;
  const rotationSteps: number[] = [];
  const table = new ThreadTable(design, ({ kind }) => {
    if (kind === 'rotate') rotationSteps.push(steps);
    steps++;
  });
  for (const op of ops) table.apply(op);
  const shardsUsed = table.shards.filter(({ lookups }) => lookups > 0).length;
  return { steps, ops: ops.length, rotationSteps, totals: table.totals(), shardsUsed };
}

/** The step at which each op ends, after 0 for the start. */
function opEnds(design: TableDesign, ops: Op[]): number[] {
  let steps = 0;
  const table = new ThreadTable(design, () => steps++);
  const ends = [0];
  for (const op of ops) {
    table.apply(op);
    ends.push(steps);
  }
  return ends;
}

/** The step of another design that is as far into the same op. The end of an op stays its end. */
export function sameStepIn(to: TableDesign, from: TableDesign, ops: Op[], step: number): number {
  const [before, after] = [opEnds(from, ops), opEnds(to, ops)];
  const op = before.findIndex((end) => end >= step);
  if (op < 0) return after[ops.length];
  if (before[op] === step) return after[op];
  return Math.min(after[op - 1] + step - before[op - 1], after[op]);
}

const tag = ({ serial, tid, refs }: Thread): ThreadTag => ({ serial, tid, refs });

function focusOf(event: TableEvent): Thread | undefined {
  if (event.kind === 'leader-done') return event.leader;
  return (event.kind === 'unlink' && event.heir) || event.node;
}

function picture(table: ThreadTable, shard: Shard, columns: number, op?: Op, focus?: Thread) {
  const wanted = [op, ...table.lookups, focus, shard.lastMatch].flatMap((item) =>
    item && table.shardOf(item.tid) === shard ? [item.tid] : [],
  );
  return {
    index: shard.index,
    lock: shard.lock,
    lastMatch: shard.lastMatch && tag(shard.lastMatch),
    nodes: drawTree(shard, wanted, columns),
    dead: [...shard.dead].slice(-DEAD_SHOWN).map(tag),
    deadCount: shard.dead.size,
    focus: focus?.serial ?? null,
    path: [...(table.lookups.findLast((lookup) => lookup.shard === shard.index)?.path ?? [])],
  } satisfies ShardPicture;
}

function tableState(table: ThreadTable) {
  const use = table.shards.map(({ tree, lookups, nodesVisited, lock }): ShardUse => {
    return { threads: tree.size, lookups, nodesVisited, lock };
  });
  return { use, totals: table.totals() };
}

function opsAround(ops: Op[], opIndex: number) {
  const shown = 2 * OPS_SHOWN_AROUND + 1;
  const first = Math.max(0, Math.min(opIndex - OPS_SHOWN_AROUND, ops.length - shown));
  return ops.slice(first, first + shown).map((op, n) => ({ index: first + n, text: formatOp(op) }));
}

/** The state at one step, by replaying up to it. No step is stored, so a run of any length fits. */
export function frameOf(design: TableDesign, ops: Op[], request: FrameRequest): Frame {
  const { step, columns } = request;
  let [reached, opIndex] = [0, 0];
  const table: ThreadTable = new ThreadTable(design, (event, shard) => {
    if (++reached !== step) return;
    const op = ops[opIndex];
    moment = {
      ...narrate(event, op, shard, design),
      ...tableState(table),
      opIndex,
      activeShard: shard.index,
      shard: picture(table, pinned ?? shard, columns, op, focusOf(event)),
    };
  });
  const pinned = request.shard === undefined ? undefined : table.shards.at(request.shard);
  let moment = {
    text: 'Every shard starts with an empty tree, no last_match and an empty dead list.',
    source: 'machine__threads_init',
    ...tableState(table),
    opIndex: -1,
    activeShard: null as number | null,
    shard: picture(table, pinned ?? table.shards[0], columns),
  };
  let previousOpEnd = 0;
  for (; opIndex < ops.length && reached <= step; opIndex++) {
    table.apply(ops[opIndex]);
    if (reached < step) previousOpEnd = reached;
  }
  if (reached < step) return frameOf(design, ops, { ...request, step: reached });
  const nearbyOps = opsAround(ops, moment.opIndex);
  return { ...moment, step, nearbyOps, previousOpEnd, nextOpEnd: reached };
}
