import { threadTrack } from '../../base/tracks';
import { BLOCK_LENGTH } from '../../trace/hot-loops';
import type { Latencies } from '../latencies';
import type { Schedule } from './schedule';
import { isWakeupWait } from './state-scan';

/** From a waking to running. */
export const wakeLatencies = ({ states }: Schedule): Latencies => ({
  id: 'wake',
  title: 'Wakeups',
  noun: 'wakeup',
  visit({ range, threads }, take) {
    const edgesNs = new Float64Array(BLOCK_LENGTH + 1);
    for (const thread of threads ?? states.first.keys()) {
      const track = threadTrack(thread);
      const [first, end] = states.within(thread, range.fromNs, range.toNs);
      for (let block = first; block < end; block += BLOCK_LENGTH) {
        const length = Math.min(BLOCK_LENGTH, end - block);
        states.copyStarts(block, Math.min(block + length + 1, states.end[thread]), edgesNs);
        for (let at = 0; at < length; at++)
          if (isWakeupWait(states, thread, block + at) && edgesNs[at] >= range.fromNs)
            take(track, edgesNs[at], edgesNs[at + 1]);
      }
    }
  },
});
