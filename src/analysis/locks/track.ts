import { NOTHING_LOOK, type Look } from '../../base/tracks';
import type { StatesTrack } from '../track';
import { holderOf, isRead, NO_CLAIM } from './claim';
import type { Contention } from './contention';
import { modeOfFlags } from './lock-kinds';
import type { Wait } from './waits';

const WAITING: Look = {
  label: 'On a lock',
  hint: 'The line under a track: the thread is waiting for a lock, whatever its state.',
  colour: 'state-lock',
  height: 1,
};

/** A few words for the timeline: "mutex 0xffff…, held by rt-low[12]". */
export function describeWait(contention: Contention, wait: Wait): string {
  const { lock, flags, owner } = contention.waits;
  const mode = modeOfFlags(flags[wait]);
  const what = contention.lockLabel(lock[wait]) + (mode ? ` (${mode})` : '');
  const queued = contention.queueLabel(wait);
  if (queued) return `${what}, ${queued}`;
  if (owner[wait] === NO_CLAIM) return `${what}, owner unknown`;
  const evidence = isRead(owner[wait]) ? '' : ' (inferred)';
  return `${what}, held by ${contention.holderLabel(holderOf(owner[wait]))}${evidence}`;
}

export function lockWaitsTrack(contention: Contention): StatesTrack {
  const lanes = contention.waiting;
  return {
    kind: 'states',
    id: 'lock-waits',
    title: 'Lock waits',
    owner: 'thread',
    band: 'bottom',
    lanes,
    looks: [NOTHING_LOOK, WAITING],
    legend: [{ ...WAITING, height: 0.25 }],
    lookOf: (wait) => Number(wait >= 0),
    notes: (_, slice) =>
      lanes.value[slice] >= 0 ? [`Waits for ${describeWait(contention, lanes.value[slice])}`] : [],
  };
}
