import { InputError } from '../../base/input-error';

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
const WINDOW_TOO_LARGE = -16;

let library: Promise<ZstdExports> | undefined;

/**
 * zstddec's own loop spins on damaged data and drops the tail of an unfinished frame,
 * so only its build of libzstd is used.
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
  private readonly context: number;
  private readonly cursors: number;

  constructor(private readonly zstd: ZstdExports) {
    this.context = zstd.ZSTD_createDCtx();
    this.cursors = zstd.malloc(2 * CURSOR_BYTES + 2 * BUFFER_BYTES);
  }

  /** Takes at most BUFFER_BYTES. Views are made anew after each call, since memory may grow. */
  push(bytes: Uint8Array, write: (bytes: Uint8Array) => void): void {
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
      taken = words()[2];
      this.atFrameEnd = status === 0;
      more = taken < bytes.length || (written === BUFFER_BYTES && !this.atFrameEnd);
      if (written > 0) write(new Uint8Array(zstd.memory.buffer, output, written).slice());
    }
  }

  close(): void {
    this.zstd.ZSTD_freeDCtx(this.context);
    this.zstd.free(this.cursors);
  }
}

function refusal(status: number): InputError {
  return new InputError(
    status === WINDOW_TOO_LARGE
      ? 'The zstd data needs a window of more than 128 MiB. Unpack it first: zstd -d --long=31 FILE'
      : 'The zstd data is damaged. Copy or record the file again.',
  );
}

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
