import { threadTrack } from '../../base/tracks';
import type { Latencies } from '../latencies';
import type { Schedule } from './schedule';
import { isWakeupWait } from './state-scan';

/** From a waking to running. */
export const wakeLatencies = ({ states }: Schedule): Latencies => ({
  id: 'wake',
  title: 'Wakeups',
  noun: 'wakeup',
  visit({ range, threads }, take) {
    for (const thread of threads ?? states.first.keys()) {
      const track = threadTrack(thread);
      const [first, end] = states.within(thread, range.fromNs, range.toNs);
      for (let slice = first; slice < end; slice++)
        if (isWakeupWait(states, thread, slice) && states.startNs(slice) >= range.fromNs)
          take(track, states.startNs(slice), states.startNs(slice + 1));
    }
  },
});
