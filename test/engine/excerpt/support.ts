import { nodeHost } from '../../../src/cli/node-host';
import { cutExcerpt } from '../../../src/engine/excerpt/cut';
import { loadTrace } from '../../../src/engine/load-trace';
import { memoryFile } from '../../support/read';

export const openBytes = (bytes, filter = {}) =>
  loadTrace([memoryFile(bytes, 'part.perfloupe')], { host: nodeHost, filter });

/** The range between two shares of a trace's length. */
export function partOf({ schedule: { trace } }, from, to) {
  return { fromNs: Math.round(from * trace.durationNs), toNs: Math.round(to * trace.durationNs) };
}

export const excerptOf = (analysis, range, choice = {}) =>
  openBytes(cutExcerpt(analysis, { range, ...choice }));
