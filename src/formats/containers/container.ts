import type { ByteSource } from '../../trace/byte-source';
import type { Decompress, Discard, Write } from '../compression/codec';

/** Where a container puts what it holds. */
export interface Extraction {
  /** Starts the next file. A path is left out by a container that holds one nameless file. */
  begin(path?: string): void;
  /** Adds to the current file. */
  write: Write;
  /** Takes back a damaged part of the current file. */
  discard: Discard;
  /** Runs a decompressor over part of the container, within the limits and with progress. */
  unpack(decompress: Decompress, start: number, size: number, write: Write): Promise<boolean>;
}

/** Returns false if the container was cut short. */
export type Extract = (source: ByteSource, out: Extraction) => Promise<boolean>;
