/** Nanoseconds since the trace's first event. */
export interface TimeRange {
  fromNs: number;
  toNs: number;
}

/**
 * A row of the timeline, as `kind:key`: `thread:12` (an index, not a tid), `cpu:3`, `disk:254,0`.
 * Links store the others' ids, so their keys come from the recording and not from a position.
 */
export type TrackId = `${string}:${string}`;

/** What is selected, pinned or blamed: a time on the track of a thread, a CPU or a disk. */
export interface Target extends TimeRange {
  track: TrackId;
}

export const threadTrack = (thread: number): TrackId => `thread:${thread}`;
export const cpuTrack = (cpu: number): TrackId => `cpu:${cpu}`;

const numberOf = (kind: string) => (track: TrackId | undefined) =>
  track?.startsWith(`${kind}:`) ? Number(track.slice(kind.length + 1)) : undefined;

/** Each gives undefined for a track of another kind. */
export const threadOfTrack = numberOf('thread');
export const cpuOfTrack = numberOf('cpu');

export const threadTarget = ({ thread, fromNs, toNs }: TimeRange & { thread: number }): Target => ({
  track: threadTrack(thread),
  fromNs,
  toNs,
});

/** How one category of a track's slices is named and drawn. */
export interface Look {
  label: string;
  hint?: string;
  /** A colour token of the theme, such as `state-running`. */
  colour: string;
  /** Its bar's share of the band's height, so that categories differ by more than colour. 0 hides it. */
  height: number;
  /** Where a pixel mixes categories, it shows only if it is most of that pixel. */
  isQuiet?: boolean;
  isHatched?: boolean;
}

export const NOTHING_LOOK: Look = { label: 'None', colour: 'surface', height: 0 };

/** Numbers from outside the trace's own events, to draw as a track. */
export interface NumberSeries {
  title: string;
  points: { ns: number; value: number }[];
}

/** The heading of a process's rows, or with 0 of the CPUs'. */
export const summaryTrack = (pid: number): TrackId => `summary:${pid}`;
export const pidOfSummary = numberOf('summary');
