import type { Row } from '../trace/trace';
import { LaneLog } from './lane-log';

/** In a lane of spans, while none is open. Other values are the row that opened the innermost one. */
export const NO_SPAN = -1;

/** Deeper than this, ends must be missing. */
const MAX_DEPTH = 256;

/** Nested spans, flattened to the innermost one at each instant. */
export class SpanLog {
  readonly log: LaneLog;
  private readonly stacks: Row[][] = [];

  constructor(expected: number) {
    this.log = new LaneLog(expected);
  }

  innermost(lane: number): Row {
    return this.stacks[lane]?.at(-1) ?? NO_SPAN;
  }

  open(lane: number, row: Row): void {
    const stack = (this.stacks[lane] ??= []);
    if (stack.length === MAX_DEPTH) stack.length = 0;
    stack.push(row);
    this.log.append(lane, row, row);
  }

  close(lane: number, row: Row): void {
    if (this.stacks[lane]?.pop() !== undefined) this.log.append(lane, row, this.innermost(lane));
  }

  closeAll(lane: number, row: Row): void {
    if (this.innermost(lane) === NO_SPAN) return;
    this.stacks[lane].length = 0;
    this.log.append(lane, row, NO_SPAN);
  }
}
