import type { Analysis } from '../analysis/analyse';
import { waitRecord, type WaitRecord } from '../analysis/locks/wait-record';

export type { WaitRecord };

/** Every wait, by the time that it began. There may be millions, so they are made one at a time. */
export function* listWaits({ locks: { contention } }: Analysis): Generator<WaitRecord> {
  if (!contention) return;
  for (let wait = 0; wait < contention.waits.count; wait++) yield waitRecord(contention, wait);
}
