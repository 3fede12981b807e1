import { InputError } from '../base/input-error';
import type { ByteSource, Host } from '../trace/byte-source';
import { BlobStream, canStreamBlobs } from './blob-stream';

/** Workers have it, but TypeScript's DOM library, which the rest of the project needs, does not. */
declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}

/** Small writes are gathered, since each Blob costs a trip to the browser's main process. */
const PART_BYTES = 8 << 20;

function refuseUnreadable(error: unknown): never {
  // A stream reports the same failures as a TypeError.
  if (!(error instanceof DOMException || error instanceof TypeError)) throw error;
  throw new InputError(
    'The browser cannot read the file. It may belong to root (chown it), have changed since it was opened, or not fit in the space that the browser has.',
  );
}

export function sourceOfBlob(blob: Blob): ByteSource {
  const reader = new FileReaderSync();
  const bytesOf = (part: Blob) => {
    try {
      return new Uint8Array(reader.readAsArrayBuffer(part));
    } catch (error) {
      return refuseUnreadable(error);
    }
  };
  const read = (offset: number, length: number) =>
    offset >= 0 && offset < blob.size && length > 0
      ? bytesOf(blob.slice(offset, offset + length))
      : new Uint8Array(0);
  const gather = (offsets: number[], length: number) =>
    bytesOf(new Blob(offsets.map((offset) => blob.slice(offset, offset + length))));
  const stream = new BlobStream(blob);
  const fetch: ByteSource['fetch'] = (...request) =>
    stream.fetch(...request).catch(refuseUnreadable);
  return {
    size: blob.size,
    handle: blob,
    read,
    borrow: read,
    gather,
    fetch: canStreamBlobs() ? fetch : undefined,
  };
}

export interface NamedBlob {
  name: string;
  blob: Blob;
}

export const inputsOf = (files: NamedBlob[]) =>
  files.map(({ name, blob }) => ({ name, source: sourceOfBlob(blob) }));

export const blobHost: Host = {
  spill() {
    const parts: Blob[] = [];
    let gathered: Uint8Array<ArrayBuffer>[] = [];
    let gatheredBytes = 0;
    return {
      write(bytes) {
        gathered.push(new Uint8Array(bytes));
        gatheredBytes += bytes.length;
        if (gatheredBytes < PART_BYTES) return;
        parts.push(new Blob(gathered));
        gathered = [];
        gatheredBytes = 0;
      },
      finish: () => sourceOfBlob(new Blob([...parts, ...gathered])),
    };
  },
};
