import { InputError } from '../../base/input-error';
import { formatBytes } from '../../base/units';
import type { ByteSource } from '../../trace/byte-source';
import { piecesOf, refuseDamage, type Decompress, type Write } from './codec';

const MAX_UNPACKED_BYTES = 32 * 2 ** 30;
/** Recordings shrink about tenfold; a run of one byte shrinks a thousandfold and more. */
const MAX_EXPANSION = 500;
/** Below this any expansion is fine: a small trace may be mostly empty pages. */
const FREE_BYTES = 32 * 2 ** 20;

/** Stops a decompression bomb early, however it is nested or split. */
export class UnpackBudget {
  private total = 0;

  constructor(private readonly inputBytes: number) {}

  /** Returns false if the data was cut short. */
  async unpack(
    decompress: Decompress,
    source: ByteSource,
    write: Write,
    onTaken?: (bytes: number) => void,
    discard = refuseDamage,
  ): Promise<boolean> {
    let taken = 0;
    let written = 0;
    const read = (offset: number, length: number) => {
      const bytes = source.read(offset, length);
      if (offset + bytes.length > taken) {
        taken = offset + bytes.length;
        onTaken?.(taken);
      }
      return bytes;
    };
    const watched = { size: source.size, read, borrow: read };
    const counted: Write = (bytes) => {
      written += bytes.length;
      this.total += bytes.length;
      checkSize(written, taken);
      checkSize(this.total, this.inputBytes);
      write(bytes);
    };
    return decompress(piecesOf(watched), counted, watched, discard);
  }
}

export function checkSize(unpacked: number, packed: number): void {
  if (unpacked > MAX_UNPACKED_BYTES) {
    throw new InputError(
      `It unpacks to more than ${formatBytes(MAX_UNPACKED_BYTES)}. Record a shorter time.`,
    );
  }
  if (unpacked > FREE_BYTES + MAX_EXPANSION * packed) {
    throw new InputError(
      `It unpacks to more than ${MAX_EXPANSION} times its size, which recordings do not. If it is one, unpack it first.`,
    );
  }
}
