import { Analysis } from '../analysis/analyse';
import { mostWaits } from '../analysis/locks/collect-waits';
import { buildSchedule, type Schedule } from '../analysis/sched/schedule';
import { isOutOfMemory, TooLargeError } from '../base/load-limits';
import { readTrace, type ReadOptions } from '../formats/read-trace';
import { givenFiles, type GivenFile } from '../symbols/given-files';
import { loadNames } from '../symbols/load-names';
import type { SymbolFinder } from '../symbols/wanted';
import type { InputFile } from '../trace/byte-source';

export type { LoadProgress } from '../formats/read-trace';

export interface SymbolOptions {
  /** Besides those that come with the recording. */
  symbolFiles?: readonly GivenFile[];
  findSymbols?: SymbolFinder;
}

/** The schedule does not depend on names, so it stays when a symbol file is added. */
export async function analyseWithNames(
  schedule: Schedule,
  { symbolFiles = [], findSymbols }: SymbolOptions,
): Promise<Analysis> {
  const { trace } = schedule;
  return new Analysis(
    schedule,
    await loadNames(trace, symbolFiles, findSymbols, mostWaits(trace) > 0),
  );
}

export async function loadTrace(
  files: readonly InputFile[],
  options: ReadOptions & SymbolOptions,
): Promise<Analysis> {
  try {
    const { symbolFiles: companions, ...read } = await readTrace(files, options);
    const { filter = {} } = options;
    const trace =
      read.excerpt && Object.values(filter).some((part) => part !== undefined && part !== false)
        ? (await import('./excerpt/part')).partOfExcerpt(read, filter)
        : read;
    options.onProgress?.({ phase: 'analysing', share: 0, events: trace.events.count });
    const symbolFiles = [...givenFiles(companions), ...(options.symbolFiles ?? [])];
    return await analyseWithNames(buildSchedule(trace), { ...options, symbolFiles });
  } catch (error) {
    if (!isOutOfMemory(error)) throw error;
    throw new TooLargeError('This trace does not fit in memory.', { cause: error });
  }
}
