import type { Host, InputFile } from '../trace/byte-source';
import type { TraceSink } from '../trace/sink';
import type { Helpers } from './helpers';

/** How much of a file's beginning a probe is given. */
export const HEAD_BYTES = 1 << 16;

export interface ReaderInput {
  file: InputFile;
  /** The files that no probe claimed, such as the streams beside a CTF `metadata`. */
  others: readonly InputFile[];
  sink: TraceSink;
  host: Host;
  /** How much to read at a time. Tests make it tiny; a reader takes more if one record needs it. */
  chunkBytes: number;
  helpers?: Helpers;
}

/** Writes the file to the sink, and returns the format's name as users know it. */
export type Reader = (input: ReaderInput) => string | Promise<string>;

export interface Format {
  /** Cheap, and by content only. */
  probe: (head: Uint8Array, file: InputFile) => boolean;
  load: () => Promise<{ read: Reader }>;
  /** Where files tell which run of the recorder wrote them. */
  loadRunId?: () => Promise<{ runIdOf: (file: InputFile) => string | undefined }>;
  /** Adds to a recording, and is read after it. */
  companion?: boolean;
  /** Several files that the probe accepts may be one recording: the rest arrive in `others`. */
  joins?: boolean;
  /** Its reader gives the sink a finished trace, to which no filter applies. */
  isFinished?: boolean;
}
