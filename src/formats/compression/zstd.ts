import { InputError } from '../../base/input-error';
import { cachedSource } from '../../trace/byte-source';
import { DamagedData, findMagic, isPadding, Output, piecesOf } from './codec';
import type { Decompress, Write } from './codec';

interface ZstdExports {
  memory: WebAssembly.Memory;
  malloc(size: number): number;
  free(pointer: number): void;
  ZSTD_createDCtx(): number;
  ZSTD_freeDCtx(context: number): void;
  ZSTD_decompressStream(context: number, output: number, input: number): number;
}

const BUFFER_BYTES = 1 << 18;
/** ZSTD_inBuffer and ZSTD_outBuffer are both three words: data, size, position. */
const CURSOR_BYTES = 12;
const MAGIC = '\x28\xb5\x2f\xfd';
const WINDOW_TOO_LARGE = -16;
const WRONG_CHECKSUM = -22;

/** Its blocks all unpacked, so the damage may be in any of them. */
class WrongChecksum extends DamagedData {}

let library: Promise<ZstdExports> | undefined;

/**
 * zstddec's own loop spins on damaged data and drops the tail of an unfinished frame,
 * so only its build of libzstd is used. That needs its private `_init`, hence the exact version.
 */
async function loadLibrary(): Promise<ZstdExports> {
  const { ZSTDDecoder } = await import('zstddec/stream');
  const decoder = new ZSTDDecoder();
  const start = decoder._init.bind(decoder);
  return new Promise((resolve, reject) => {
    decoder._init = (result) => {
      start(result);
      resolve(result.instance.exports as unknown as ZstdExports);
    };
    decoder.init().catch(reject);
  });
}

class ZstdStream {
  atFrameEnd = true;
  /** How much of the input has been unpacked. */
  packedBytes = 0;
  private readonly context: number;
  private readonly cursors: number;

  constructor(private readonly zstd: ZstdExports) {
    this.context = zstd.ZSTD_createDCtx();
    this.cursors = zstd.malloc(2 * CURSOR_BYTES + 2 * BUFFER_BYTES);
  }

  /** Takes at most BUFFER_BYTES. Views are made anew after each call, since memory may grow. */
  push(bytes: Uint8Array, write: Write, onFrameEnd?: () => void): void {
    const { zstd, cursors } = this;
    const input = cursors + 2 * CURSOR_BYTES;
    const output = input + BUFFER_BYTES;
    const words = () => new Uint32Array(zstd.memory.buffer, cursors, 6);
    new Uint8Array(zstd.memory.buffer).set(bytes, input);
    for (let taken = 0, more = true; more;) {
      words().set([input, bytes.length, taken, output, BUFFER_BYTES, 0]);
      const status = zstd.ZSTD_decompressStream(this.context, cursors + CURSOR_BYTES, cursors);
      if (status < 0) throw refusal(status);
      const written = words()[5];
      this.packedBytes += words()[2] - taken;
      taken = words()[2];
      this.atFrameEnd = status === 0;
      more = taken < bytes.length || (written === BUFFER_BYTES && !this.atFrameEnd);
      if (written > 0) write(new Uint8Array(zstd.memory.buffer, output, written).slice());
      if (this.atFrameEnd) onFrameEnd?.();
    }
  }

  close(): void {
    this.zstd.ZSTD_freeDCtx(this.context);
    this.zstd.free(this.cursors);
  }
}

function refusal(status: number): InputError {
  if (status === WINDOW_TOO_LARGE) {
    return new InputError(
      'The zstd data needs a window of more than 128 MiB. Unpack it first: zstd -d --long=31 FILE',
    );
  }
  const Damage = status === WRONG_CHECKSUM ? WrongChecksum : DamagedData;
  return new Damage('The zstd data is damaged. Copy or record the file again.');
}

/** A block builds on those before it, so damage costs the rest of its frame. */
export const decompress: Decompress = async (_, write, file, discard) => {
  const source = cachedSource(file);
  const output = new Output(write, discard);
  for (let offset = 0; offset < source.size;) {
    const stream = new ZstdStream(await (library ??= loadLibrary()));
    let frameStart = output.size;
    try {
      for (const piece of piecesOf(source, offset)) {
        stream.push(piece, output.write, () => (frameStart = output.size));
      }
      return stream.atFrameEnd;
    } catch (error) {
      if (!(error instanceof DamagedData)) throw error;
      offset += stream.packedBytes;
      if (stream.atFrameEnd && isPadding(source, offset)) break;
      output.discardFrom(error instanceof WrongChecksum ? frameStart : output.size);
      offset = findMagic(source, MAGIC, offset + 1);
    } finally {
      stream.close();
    }
  }
  return true;
};

/** Like `unzstd`, and tells whether the last frame was closed. */
export async function unzstdFrames(
  pieces: Iterable<Uint8Array>,
  write: (bytes: Uint8Array) => void,
): Promise<boolean> {
  const stream = new ZstdStream(await (library ??= loadLibrary()));
  try {
    for (const piece of pieces) {
      for (let at = 0; at < piece.length; at += BUFFER_BYTES) {
        stream.push(piece.subarray(at, at + BUFFER_BYTES), write);
      }
    }
    return stream.atFrameEnd;
  } finally {
    stream.close();
  }
}

/**
 * Unpacks one or more frames, cut into pieces anywhere. The last may be unfinished, as perf leaves it.
 * `write` may keep its bytes, and gets all that a piece yields before the next piece is asked for.
 */
export async function unzstd(
  pieces: Iterable<Uint8Array>,
  write: (bytes: Uint8Array) => void,
): Promise<void> {
  await unzstdFrames(pieces, write);
}
