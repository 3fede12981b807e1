import { grown } from './grow';
import type { FrameColumns, FrameId, Space } from './stacks';
import type { StringId } from './string-table';

const FIRST_CAPACITY = 16;
const NO_FRAME = -1;

function hashOf(space: Space, high: number, low: number, symbol: StringId): number {
  const mixed = Math.imul(low ^ Math.imul(high + space, 0x85ebca6b) ^ (symbol << 7), 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

/** Stores each distinct frame once. */
export class FrameTable {
  readonly columns: FrameColumns = {
    count: 0,
    space: new Int32Array(FIRST_CAPACITY),
    high: new Int32Array(FIRST_CAPACITY),
    low: new Int32Array(FIRST_CAPACITY),
    isReturn: new Uint8Array(FIRST_CAPACITY),
    symbol: new Int32Array(FIRST_CAPACITY),
    module: new Int32Array(FIRST_CAPACITY),
  };
  /** Frame ids, with open addressing. At most half are in use. */
  private slots = new Int32Array(2 * FIRST_CAPACITY).fill(NO_FRAME);

  /** `high` and `low` are signed. */
  intern(space: Space, high: number, low: number, isReturn: number, symbol = 0, module = 0) {
    const { columns, slots } = this;
    const mask = slots.length - 1;
    let slot = hashOf(space, high, low, symbol + module) & mask;
    for (let id: FrameId; (id = slots[slot]) !== NO_FRAME; slot = (slot + 1) & mask) {
      const isSame =
        columns.low[id] === low &&
        columns.high[id] === high &&
        columns.space[id] === space &&
        columns.isReturn[id] === isReturn &&
        columns.symbol[id] === symbol &&
        columns.module[id] === module;
      if (isSame) return id;
    }
    const id = (slots[slot] = columns.count++);
    columns.space[id] = space;
    columns.high[id] = high;
    columns.low[id] = low;
    columns.isReturn[id] = isReturn;
    columns.symbol[id] = symbol;
    columns.module[id] = module;
    if (columns.count === columns.space.length) this.grow();
    return id;
  }

  private grow(): void {
    const { columns } = this;
    const capacity = 2 * columns.count;
    for (const name of ['space', 'high', 'low', 'symbol', 'module'] as const) {
      columns[name] = grown(columns[name], capacity);
    }
    columns.isReturn = grown(columns.isReturn, capacity);
    const slots = (this.slots = new Int32Array(2 * capacity).fill(NO_FRAME));
    const mask = slots.length - 1;
    const { space, high, low, symbol, module } = columns;
    for (let id = 0; id < columns.count; id++) {
      let slot = hashOf(space[id], high[id], low[id], symbol[id] + module[id]) & mask;
      while (slots[slot] !== NO_FRAME) slot = (slot + 1) & mask;
      slots[slot] = id;
    }
  }
}
