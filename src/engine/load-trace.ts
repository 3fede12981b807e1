import { analyse, type Analysis } from '../analysis/analyse';
import { isOutOfMemory, TooLargeError } from '../base/load-limits';
import { readTrace, type ReadOptions } from '../formats/read-trace';
import type { InputFile } from '../trace/byte-source';

export type { LoadProgress } from '../formats/read-trace';

export async function loadTrace(
  files: readonly InputFile[],
  options: ReadOptions,
): Promise<Analysis> {
  try {
    const trace = await readTrace(files, options);
    options.onProgress?.({ phase: 'analysing', share: 0, events: trace.events.count });
    return analyse(trace);
  } catch (error) {
    if (!isOutOfMemory(error)) throw error;
    throw new TooLargeError('This trace does not fit in memory.', { cause: error });
  }
}
