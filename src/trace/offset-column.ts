import { grown } from './grow';
import type { Row } from './trace';

const BLOCK_BITS = 6;
const BLOCK_ROWS = 1 << BLOCK_BITS;
const MAX_NEAR = 0xffff;

/** Where each event lies in its source. Neighbouring events lie close together, so most take two bytes. */
export class OffsetColumn {
  /** For each block of rows: its least offset, or the complement of where it starts in `far`. */
  private bases = new Float64Array(0);
  private near = new Uint16Array(0);
  private far = new Float64Array(0);
  private farCount = 0;
  /** The rows after the last whole block. */
  private readonly open = new Float64Array(BLOCK_ROWS);
  private count = 0;

  static from(offsets: Float64Array): OffsetColumn {
    const column = new OffsetColumn();
    column.reserve(offsets.length);
    column.append(offsets, offsets.length);
    return column;
  }

  of(row: Row): number {
    const [block, index] = [row >>> BLOCK_BITS, row & (BLOCK_ROWS - 1)];
    if (block === this.count >>> BLOCK_BITS) return this.open[index];
    const base = this.bases[block];
    return base >= 0 ? base + this.near[row] : this.far[~base + index];
  }

  /** Makes room for this many rows in all. */
  reserve(rows: number): void {
    if (rows <= this.near.length) return;
    this.near = grown(this.near, rows);
    this.bases = grown(this.bases, rows >>> BLOCK_BITS);
  }

  append(offsets: Float64Array, count: number): void {
    for (let at = 0; at < count;) {
      const filled = this.count & (BLOCK_ROWS - 1);
      const taken = Math.min(BLOCK_ROWS - filled, count - at);
      this.count += taken;
      if (taken === BLOCK_ROWS) this.closeBlock(offsets, at);
      else {
        this.open.set(offsets.subarray(at, at + taken), filled);
        if (filled + taken === BLOCK_ROWS) this.closeBlock(this.open, 0);
      }
      at += taken;
    }
  }

  /** Stores the latest block, whose offsets begin at `at`. */
  private closeBlock(offsets: Float64Array, at: number): void {
    const { near } = this;
    const shift = this.count - BLOCK_ROWS - at;
    let least = offsets[at];
    let most = least;
    for (let index = at + 1; index < at + BLOCK_ROWS; index++) {
      const offset = offsets[index];
      if (offset > most) most = offset;
      else if (offset < least) least = offset;
    }
    const fits = least >= 0 && most - least <= MAX_NEAR;
    this.bases[(shift + at) >>> BLOCK_BITS] = fits ? least : ~this.farCount;
    if (fits) {
      for (let index = at; index < at + BLOCK_ROWS; index++)
        near[shift + index] = offsets[index] - least;
      return;
    }
    if (this.farCount === this.far.length)
      this.far = grown(this.far, 2 * this.farCount + BLOCK_ROWS);
    this.far.set(offsets.subarray(at, at + BLOCK_ROWS), this.farCount);
    this.farCount += BLOCK_ROWS;
  }
}
