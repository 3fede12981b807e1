import { InputError, isInputError } from '../../base/input-error';
import { formatBytes } from '../../base/units';
import { sourceWindow, type ByteSource, type Host } from '../../trace/byte-source';
import { UnpackBudget } from '../compression/budget';
import type { Decompress } from '../compression/codec';
import { inflateStream } from '../compression/deflate';
import type { ReaderInput } from '../format';
import type { AtraceStart } from './atrace';
import { Char } from './scan';

const PIECE_BYTES = 1 << 16;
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

/** The text in the zlib stream of `atrace -z`. */
export async function inflateAtrace(
  { file, host, sink }: ReaderInput,
  whole: ByteSource,
  { offset, addedReturns }: AtraceStart,
): Promise<ByteSource> {
  const stored = sourceWindow(whole, offset, whole.size - offset);
  const source = addedReturns > 0 ? withoutReturns(stored, addedReturns, host) : stored;
  const spill = host.spill();
  let extra = 0;
  const unzlib: Decompress = (pieces, write) => {
    const { state, packedBytes } = inflateStream('zlib', pieces, write);
    extra = source.size - packedBytes;
    if (state !== 'damaged') return state === 'whole';
    throw new InputError(
      'The data is damaged. Save it with "atrace -o FILE", and "adb pull" that.',
    );
  };
  try {
    const isWhole = await new UnpackBudget(source.size).unpack(unzlib, source, (bytes) =>
      spill.write(bytes),
    );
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
