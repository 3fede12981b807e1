import type { JobRunners, Jobs } from '../formats/helpers';
import { scanningThread } from '../formats/text/line-scanner';
import { unpackBlocks } from '../formats/trace-dat/unpack-blocks';
import type { ByteSource } from '../trace/byte-source';
import { withMemory } from './helpers';

/** What a helper's thread offers. `open` makes a source of what `ByteSource.handle` gave. */
export function helperThread(open: (handle: unknown) => ByteSource) {
  const runners: JobRunners = {
    scan: scanningThread(open),
    unpack: (job, memory) => unpackBlocks(job, { piecesOf: (bytes) => [bytes], memory }),
  };
  return async <Name extends keyof Jobs>(name: Name, job: Jobs[Name][0], memory: ArrayBufferLike) =>
    withMemory({ value: await runners[name](job, memory), memory }, memory);
}
