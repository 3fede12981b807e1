import path from 'node:path';
import { openFiles } from '../../src/cli/input-files';
import { nodeHost } from '../../src/cli/node-host';
import { readTrace } from '../../src/formats/read-trace';
import { givenFiles } from '../../src/symbols/given-files';
import { Names } from '../../src/symbols/names';
import { sourceOfBytes } from '../../src/trace/byte-source';

export const fixturePath = (name) => path.join(import.meta.dirname, '../fixtures', name);
export const samplePath = (name) => path.join(import.meta.dirname, '../../public/samples', name);

export const memoryFile = (content, name = 'input') => ({
  name,
  source: sourceOfBytes(typeof content === 'string' ? new TextEncoder().encode(content) : content),
});

/** Reads files or folders on disk. */
export const readPaths = (paths, options = {}) =>
  readTrace(openFiles(paths), { host: nodeHost, ...options });

/** Reads text or bytes. */
export const readContent = (content, options = {}) =>
  readTrace([memoryFile(content)], { host: nodeHost, ...options });

const namesOfTrace = new WeakMap();

/** A row's frames by the names of the files that were read, innermost first. */
export function stackOf(trace, row) {
  if (!namesOfTrace.has(trace)) {
    const given = givenFiles(trace.symbolFiles);
    const sources = { given, found: new Map(), foundKernels: [], demangle: (name) => name };
    namesOfTrace.set(trace, new Names(trace, sources));
  }
  return namesOfTrace
    .get(trace)
    .framesOf(row)
    .map(({ address, symbol, module }) => ({ address, symbol, module }));
}
