import type { TraceSource } from '../../base/trace-source';
import { unpackAll } from '../../formats/containers/unpack';
import { HEAD_BYTES } from '../../formats/format';
import { probe as isKallsyms } from '../../formats/kallsyms/probe';
import type { ReadOptions } from '../../formats/read-trace';
import { blobHost, sourceOfBlob } from '../blob-host';
import { loadTrace, type LoadProgress } from '../load-trace';
import { holdAnalysis } from '../open-analysis';
import { identityOf } from '../trace-queries/identity';
import { traceInfo } from '../trace-queries/info';

export { allEvents, eventIndexOfSlice, eventPage, threadLookups } from '../trace-queries/events';
export { findingsIn, latencyHistogram, statsIn, table } from '../trace-queries/statistics';
export { longestWaitsOf, pathOf, sliceDetails } from '../trace-queries/slices';
export { neighbourOf, pointAt } from '../trace-queries/pointer';
export { overview, trackPictures } from '../trace-queries/tracks';

export interface NamedBlob {
  name: string;
  blob: Blob;
}

const inputsOf = (files: NamedBlob[]) =>
  files.map(({ name, blob }) => ({ name, source: sourceOfBlob(blob) }));

export const identify = (files: NamedBlob[], wanted?: TraceSource) =>
  identityOf(inputsOf(files), wanted);

/** Each message to the page, and each frame that shows it, takes processor time from the load. */
const PROGRESS_MS = 200;

export async function open(
  files: NamedBlob[],
  limits: Pick<ReadOptions, 'filter' | 'maxEvents'>,
  showProgress: (progress: LoadProgress) => void,
) {
  let shownAt = performance.now();
  const onProgress = (progress: LoadProgress) => {
    if (progress.phase !== 'analysing' && performance.now() - shownAt < PROGRESS_MS) return;
    shownAt = performance.now();
    showProgress(progress);
  };
  const analysis = await loadTrace(inputsOf(files), { host: blobHost, onProgress, ...limits });
  holdAnalysis(analysis);
  return traceInfo(analysis);
}

/** A packed kallsyms file is smaller than this, and unpacking more just to look would take too long. */
const MAX_PACKED_SYMBOLS_BYTES = 6 << 20;

/** Whether the file only names addresses, and so belongs with the trace that is open. */
export async function isSymbolFile(file: NamedBlob): Promise<boolean> {
  const inputs = inputsOf([file]);
  const isSmall = file.blob.size <= MAX_PACKED_SYMBOLS_BYTES;
  const files = isSmall ? (await unpackAll(inputs, blobHost, () => {})).files : inputs;
  return files.length === 1 && isKallsyms(files[0].source.read(0, HEAD_BYTES));
}
