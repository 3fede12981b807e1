import path from 'node:path';
import { openFiles } from '../../src/cli/input-files';
import { nodeHost } from '../../src/cli/node-host';
import { readTrace } from '../../src/formats/read-trace';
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

/** A row's frames by the recording's own names, innermost first. */
export function stackOf(trace, row) {
  if (!namesOfTrace.has(trace)) namesOfTrace.set(trace, new Names(trace));
  return namesOfTrace
    .get(trace)
    .framesOf(row)
    .map(({ address, symbol, module }) => ({ address, symbol, module }));
}
