import type { TraceInfo } from '../../../engine/trace-queries/info';
import type { TrackInfo } from '../../../engine/trace-queries/track-rows';

export const isMainThreadTrack = ({ owner, band }: TrackInfo) =>
  owner === 'thread' && band === 'main';

/** The track that fills the threads' rows: the chosen one, or else the first. */
export function mainThreadTrack({ tracks }: TraceInfo, chosen: string | undefined) {
  const mains = tracks.filter(isMainThreadTrack);
  return mains.find(({ id }) => id === chosen) ?? mains.at(0);
}

/** With no switches, every state is unknown, and only other features have something to draw. */
export const hasTimeline = ({ tracks }: TraceInfo) => tracks.some(({ isFallback }) => !isFallback);
