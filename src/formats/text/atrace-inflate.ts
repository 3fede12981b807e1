import { InputError, isInputError } from '../../base/input-error';
import { formatBytes } from '../../base/units';
import { sourceWindow, type ByteSource, type Host } from '../../trace/byte-source';
import { UnpackBudget } from '../compression/budget';
import type { Decompress } from '../compression/codec';
import { unzlib } from '../compression/deflate';
import type { ReaderInput } from '../format';
import type { AtraceStart } from './atrace';
import { Char, find } from './scan';

const PIECE_BYTES = 1 << 16;
const ADLER_MODULUS = 65521;
/** How much may follow the stream, such as the shell's output or an older file's end. */
const TAIL_BYTES = 1 << 20;
const LINE_END_BYTES = 2;

/** A copy without the `count` CRs that were put before each LF. */
function withoutReturns(source: ByteSource, count: number, host: Host): ByteSource {
  const spill = host.spill();
  for (let offset = 0; offset < source.size; offset += PIECE_BYTES) {
    const ahead = source.read(offset, PIECE_BYTES + count);
    const isAdded = (at: number) =>
      ahead[at] === Char.Return && ahead.subarray(at, at + count + 1).includes(Char.Newline);
    spill.write(ahead.subarray(0, PIECE_BYTES).filter((_, at) => !isAdded(at)));
  }
  return spill.finish();
}

/** The library skips zlib's checksum, and a changed digit in the text would go unnoticed. */
class Checksum {
  private low = 1;
  private high = 0;

  add(bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length; at++) {
      this.low = (this.low + bytes[at]) % ADLER_MODULUS;
      this.high = (this.high + this.low) % ADLER_MODULUS;
    }
  }

  /** The sum ends the stream, so this is how much is no part of it. */
  bytesAfterIn(source: ByteSource): number {
    const { high, low } = this;
    const tail = source.read(Math.max(0, source.size - TAIL_BYTES), TAIL_BYTES);
    const sum = Uint8Array.of(high >> 8, high, low >> 8, low);
    const at = find(tail, 0, tail.length, sum);
    if (at >= 0) return tail.length - at - sum.length;
    throw new InputError(
      'The data is damaged. Save it with "atrace -o FILE", and "adb pull" that.',
    );
  }
}

/** Finding no room for the checksum, the library calls a cut stream damaged. */
const unzlibUpToCut: Decompress = async (pieces, write, source) => {
  let isDrained = false;
  function* watched() {
    yield* pieces;
    isDrained = true;
  }
  try {
    return await unzlib(watched(), write, source);
  } catch (error) {
    if (isDrained && isInputError(error)) return false;
    throw error;
  }
};

/** The text in the zlib stream of `atrace -z`. */
export async function inflateAtrace(
  { file, host, sink }: ReaderInput,
  whole: ByteSource,
  { offset, addedReturns }: AtraceStart,
): Promise<ByteSource> {
  const stored = sourceWindow(whole, offset, whole.size - offset);
  const source = addedReturns > 0 ? withoutReturns(stored, addedReturns, host) : stored;
  const spill = host.spill();
  const checksum = new Checksum();
  try {
    const isWhole = await new UnpackBudget(source.size).unpack(unzlibUpToCut, source, (bytes) => {
      checksum.add(bytes);
      spill.write(bytes);
    });
    const extra = isWhole ? checksum.bytesAfterIn(source) : 0;
    if (!isWhole) {
      const message = `${file.name} is cut short. It was unpacked up to the cut.`;
      sink.notice({ kind: 'truncated', message });
    } else if (extra > LINE_END_BYTES) {
      const message = `Left out: ${formatBytes(extra)} after the end of the compressed text.`;
      sink.notice({ kind: 'skipped-blocks', message });
    }
  } catch (error) {
    if (!isInputError(error)) throw error;
    throw new InputError(`Cannot unpack ${file.name}. ${error.message}`);
  }
  return spill.finish();
}
