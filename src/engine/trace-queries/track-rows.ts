import type { Analysis } from '../../analysis/analyse';
import type { OwnRows, Track } from '../../analysis/track';
import { cpuOfTrack, threadOfTrack, type TrackId } from '../../base/tracks';

/** One track's lane, in a row of the timeline. */
export interface Layer {
  track: Track;
  lane: number;
}

const lanesByOwner = new WeakMap<OwnRows, Map<TrackId, number>>();

function ownLayers({ tracks }: Analysis, id: TrackId): Layer[] {
  return tracks.flatMap((track) => {
    const { owner } = track;
    if (typeof owner === 'string') return [];
    if (!lanesByOwner.has(owner))
      lanesByOwner.set(owner, new Map(owner.rows.map((row, lane) => [row.id, lane])));
    const lane = lanesByOwner.get(owner)!.get(id);
    return lane === undefined ? [] : { track, lane };
  });
}

export const hasSlices = ({ track: { lanes }, lane }: Layer) =>
  lane < lanes.count && !lanes.isEmpty(lane);

/** What a row shows: its main track, which is the one named `mainId` if it has that, and then the others. */
export function layersOf(analysis: Analysis, id: TrackId, mainId?: string): Layer[] {
  const [thread, cpu] = [threadOfTrack(id), cpuOfTrack(id)];
  const ofOwner = (owner: Track['owner'], lane: number) =>
    analysis.tracks.filter((track) => track.owner === owner).map((track) => ({ track, lane }));
  const layers =
    thread !== undefined
      ? ofOwner('thread', thread)
      : cpu !== undefined
        ? ofOwner('cpu', cpu)
        : ownLayers(analysis, id);
  const mains = layers.filter(({ track }) => track.band === 'main');
  const main = mains.find(({ track }) => track.id === mainId) ?? mains.at(0);
  return layers
    .filter((layer) => (layer.track.band !== 'main' || layer === main) && hasSlices(layer))
    .sort((a, b) => Number(b === main) - Number(a === main));
}

export type TrackInfo = ReturnType<typeof trackInfo>;

/** What the page needs to lay a track out and to draw its pictures. */
export function trackInfo(track: Track) {
  const { id, title, kind, owner, band, legend = [], isFallback = false } = track;
  return {
    id,
    title,
    kind,
    owner,
    band,
    legend,
    isFallback,
    looks: 'looks' in track ? track.looks : [],
    unit: kind === 'counter' ? track.unit : undefined,
    /** For a line below its rows, by lane: 1 if it has slices. */
    isUsed: Uint8Array.from(band === 'below' ? track.lanes.first : [], (_, lane) =>
      Number(!track.lanes.isEmpty(lane)),
    ),
  };
}
