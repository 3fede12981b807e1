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
    const { open } = this;
    for (let at = 0; at < count; at++) {
      open[this.count++ & (BLOCK_ROWS - 1)] = offsets[at];
      if ((this.count & (BLOCK_ROWS - 1)) === 0) this.closeBlock();
    }
  }

  private closeBlock(): void {
    const { open, near } = this;
    const first = this.count - BLOCK_ROWS;
    let least = open[0];
    for (let index = 1; index < BLOCK_ROWS; index++) if (open[index] < least) least = open[index];
    let fits = least >= 0;
    for (let index = 0; index < BLOCK_ROWS; index++) {
      near[first + index] = open[index] - least;
      if (open[index] - least > MAX_NEAR) fits = false;
    }
    this.bases[first >>> BLOCK_BITS] = fits ? least : ~this.farCount;
    if (fits) return;
    if (this.farCount === this.far.length)
      this.far = grown(this.far, 2 * this.farCount + BLOCK_ROWS);
    this.far.set(open, this.farCount);
    this.farCount += BLOCK_ROWS;
  }
}
