import { InputError } from '../../base/input-error';
import { unpackAll } from '../../formats/containers/unpack';
import { containerOf } from '../../formats/containers/container-list';
import type { ReadOptions } from '../../formats/read-trace';
import { selectFiles } from '../../formats/select-files';
import { givenFiles } from '../../symbols/given-files';
import type { SymbolFile } from '../../symbols/symbol-list';
import type { SymbolFinder } from '../../symbols/wanted';
import type { InputFile } from '../../trace/byte-source';
import { blobHost, inputsOf, type NamedBlob } from '../blob-host';
import { analyseWithNames, loadTrace, type LoadProgress } from '../load-trace';
import { currentAnalysis, holdAnalysis } from '../open-analysis';
import { traceInfo } from '../trace-queries/info';
import { webHelpers } from '../web-helpers';

export { allEvents, eventIndexOfSlice, eventPage, threadLookups } from '../trace-queries/events';
export { findingsIn, groups, statsIn, table } from '../trace-queries/statistics';
export { addTracks, fieldNames } from '../trace-queries/added-tracks';
export { distribution } from '../trace-queries/distributions';
export { pathOf } from '../trace-queries/paths';
export { longestWaitsOf, reasonsIn, sliceDetails } from '../trace-queries/slices';
export { neighbourOf, pointAt, spanAt } from '../trace-queries/pointer';
export { overview, trackPictures } from '../trace-queries/tracks';

/** Each message to the page, and each frame that shows it, takes processor time from the load. */
const PROGRESS_MS = 200;

let findSymbols: SymbolFinder | undefined;

/** Asks the command that serves this page. If it has ended, frames only stay unnamed. */
const servedFinder =
  (url: string): SymbolFinder =>
  (wanted) =>
    fetch(url + encodeURIComponent(JSON.stringify(wanted)))
      .then((response) => response.json() as Promise<SymbolFile[]>)
      .catch(() => []);

export async function open(
  files: NamedBlob[],
  { symbolsUrl, ...limits }: Pick<ReadOptions, 'filter' | 'maxEvents'> & { symbolsUrl?: string },
  showProgress: (progress: LoadProgress) => void,
) {
  findSymbols = symbolsUrl ? servedFinder(symbolsUrl) : undefined;
  let shownAt = performance.now();
  const onProgress = (progress: LoadProgress) => {
    if (progress.phase !== 'analysing' && performance.now() - shownAt < PROGRESS_MS) return;
    shownAt = performance.now();
    showProgress(progress);
  };
  const analysis = await loadTrace(inputsOf(files), {
    host: blobHost,
    helpers: webHelpers(),
    onProgress,
    findSymbols,
    ...limits,
  });
  holdAnalysis(analysis);
  return traceInfo(analysis);
}

/** Packed files that are larger are not unpacked just to look, unless they are named like a `perf archive`. */
const MAX_PEEKED_BYTES = 6 << 20;

/**
 * Names the open trace from the files, if they only hold symbols; otherwise gives undefined. Where
 * none of them fits, it refuses with the reason, and the names stay as they were.
 */
export async function addSymbols(blobs: NamedBlob[], areKnownToBeSymbols: boolean) {
  const inputs = inputsOf(blobs);
  const isCostly = ({ name, source }: InputFile) =>
    source.size > MAX_PEEKED_BYTES && !name.endsWith('.tar.bz2') && containerOf(source);
  if (!areKnownToBeSymbols && inputs.some(isCostly)) return undefined;
  const { toRead, symbolFiles } = selectFiles((await unpackAll(inputs, blobHost, () => {})).files);
  if (toRead.length > 0 || symbolFiles.length === 0) return undefined;
  const { schedule, names } = currentAnalysis();
  const added = givenFiles(symbolFiles);
  const analysis = await analyseWithNames(schedule, {
    symbolFiles: [...names.usedFiles, ...added],
    findSymbols,
  });
  const used = analysis.names.usedFiles.filter((file) => added.includes(file));
  if (used.length === 0) {
    const refusal = analysis.names.notices.find(({ kind }) => kind === 'symbols-refused');
    throw new InputError(
      refusal?.message ??
        `No address in this recording lies in ${added.length === 1 ? added[0].name : 'any of these files'}.`,
    );
  }
  holdAnalysis(analysis);
  return { info: traceInfo(analysis), used: used.map(({ path }) => path) };
}
