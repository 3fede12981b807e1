import type { ByteSource } from './byte-source';
import { removeRows } from './event-store';
import { FrameTable } from './frame-table';
import { grown, type NumberArray } from './grow';
import { EMPTY_LIST, listAt, ListTable } from './list-table';
import { CUT_SPACE } from './stacks';
import type { CopyLayout, Frame, FrameId, Mapping, Sampling, Space } from './stacks';
import type { SpaceReset, StackCopies, Stacks } from './stacks';
import type { StringTable } from './string-table';
import type { Row } from './trace';

/** perf records 127 frames unless told otherwise. A deeper stack keeps its inner frames. */
export const MAX_STACK_DEPTH = 8192;

const reaching = <T extends NumberArray>(column: T, row: Row): T =>
  row < column.length ? column : grown(column, Math.max(1024, 2 * row));

/** Where readers write stacks: push the frames, innermost first, then `attach` them to a row. */
export class StackLog {
  readonly samplings = new Map<number, Sampling>();
  readonly mappings: Mapping[] = [];
  readonly resets: SpaceReset[] = [];
  readonly buildIds = new Map<string, string>();
  kallsyms: ByteSource | undefined;
  private readonly frames = new FrameTable();
  private readonly lists = new ListTable();
  private ofRow = new Uint32Array(0);
  private extraPeriod = new Float64Array(0);
  private readonly copies: StackCopies = {
    layout: [],
    space: [],
    offset: [],
    ofRow: new Uint32Array(0),
  };

  constructor(private readonly strings: StringTable) {}

  /** The id of a frame that the file names, to `push` each time that it comes up. */
  printedFrame(space: Space, { address = 0n, symbol = '', module = '' }: Frame): FrameId {
    const [high, low] = [address >> 32n, address].map((half) => Number(BigInt.asIntN(32, half)));
    const { strings } = this;
    return this.frames.intern(space, high, low, 0, strings.intern(symbol), strings.intern(module));
  }

  push(frame: FrameId): void {
    const { lists } = this;
    if (lists.pending < MAX_STACK_DEPTH) lists.push(frame);
    else this.pushCut();
  }

  pushAddress(space: Space, high: number, low: number, isReturn: boolean): void {
    this.push(this.frames.intern(space, high | 0, low | 0, isReturn ? 1 : 0));
  }

  /** The outer frames are missing. */
  pushCut(): void {
    const { lists } = this;
    if (lists.pending <= MAX_STACK_DEPTH) lists.push(this.frames.intern(CUT_SPACE, 0, 0, 0));
  }

  /** Starts with the frames that the row has, for a stack that comes in two parts. */
  resume(row: Row): void {
    if (row >= 0 && row < this.ofRow.length)
      this.lists.pushAll(listAt(this.lists, this.ofRow[row]));
  }

  /** A negative row is an event that was left out. */
  attach(row: Row): void {
    if (row < 0) return this.lists.discard();
    const stack = this.lists.intern();
    if (stack !== EMPTY_LIST) (this.ofRow = reaching(this.ofRow, row))[row] = stack;
  }

  setPeriod(row: Row, period: number): void {
    if (row < 0 || period === 1) return;
    (this.extraPeriod = reaching(this.extraPeriod, row))[row] = period - 1;
  }

  attachCopy(row: Row, layout: CopyLayout, space: Space, offset: number): void {
    if (row < 0) return;
    const { copies } = this;
    copies.layout.push(layout);
    copies.space.push(space);
    (copies.ofRow = reaching(copies.ofRow, row))[row] = copies.offset.push(offset);
  }

  removeRows(rows: readonly Row[], count: number): void {
    const without = <T extends NumberArray>(column: T) => {
      if (column.length === 0) return column;
      const whole = reaching(column, count);
      removeRows(whole, rows, count);
      return whole;
    };
    this.ofRow = without(this.ofRow);
    this.extraPeriod = without(this.extraPeriod);
    this.copies.ofRow = without(this.copies.ofRow);
  }

  /** `firstNs` becomes time 0. */
  finish(firstNs: number): Stacks {
    const { ofRow, extraPeriod, samplings, copies, mappings, resets, buildIds, kallsyms } = this;
    for (const changes of [mappings, resets]) for (const change of changes) change.time -= firstNs;
    const tables = { frames: this.frames.columns, lists: this.lists.lists() };
    return {
      ...tables,
      ofRow,
      extraPeriod,
      copies,
      samplings,
      mappings,
      resets,
      buildIds,
      kallsyms,
    };
  }
}
