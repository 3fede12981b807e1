import type { ScanJob, ScannedPart } from './text/scanned-part';
import type { BlockJob, UnpackedBlocks } from './trace-dat/unpack-blocks';

/** Each answer is written to memory of this size, which is used again: new pages cost more than filling them does. */
export const ANSWER_BYTES = 12 << 20;

export interface Jobs {
  /** Parts of one text, in the order asked. */
  scan: [job: ScanJob, answer: ScannedPart];
  unpack: [job: BlockJob<Uint8Array>, answer: UnpackedBlocks];
}

/** What another thread does for a reader. */
export type JobRunners = {
  [Name in keyof Jobs]: (job: Jobs[Name][0], memory: ArrayBufferLike) => Promise<Jobs[Name][1]>;
};

export interface Answer<Value> {
  value: Value;
  /** Gives its memory back. */
  release(): void;
}

export interface Helper {
  ask<Name extends keyof Jobs>(name: Name, job: Jobs[Name][0]): Promise<Answer<Jobs[Name][1]>>;
  end(): void;
}

export interface Helpers {
  /** How many cores there are besides the reader's. */
  readonly count: number;
  start(): Helper;
}

/** Jobs are handed out this far ahead. The reader does as many itself first, while the helpers start and warm up. */
const JOBS_AHEAD = 20;

/** Who does a job: a helper's index, or -1 for the reader, who does `ownTurns` for every three that each helper does. */
export function turnOf(job: number, helperCount: number, ownTurns: number): number {
  const turn = (job - JOBS_AHEAD) % (3 * helperCount + ownTurns);
  return turn >= 0 && turn < 3 * helperCount ? turn % helperCount : -1;
}

/**
 * Gives each job with its answer, which holds until the next is asked for. Where `ask` gives none,
 * or the helper fails, the reader must do the job itself.
 */
export async function* withAnswers<Job, Value>(
  jobs: Iterable<Job>,
  ask: (job: Job, index: number) => Promise<Answer<Value>> | undefined,
): AsyncGenerator<[Job, Value | undefined], void> {
  const asked: [Job, Promise<Answer<Value> | undefined> | undefined][] = [];
  async function* takeOldest(): AsyncGenerator<[Job, Value | undefined], void> {
    const [job, pending] = asked.shift()!;
    const answer = await pending;
    yield [job, answer?.value];
    answer?.release();
  }
  let index = 0;
  for (const job of jobs) {
    asked.push([job, ask(job, index++)?.catch(() => undefined)]);
    if (asked.length > JOBS_AHEAD) yield* takeOldest();
  }
  while (asked.length > 0) yield* takeOldest();
}
