import type { Unit } from '../base/table';
import type { Look, TimeRange, TrackId } from '../base/tracks';
import type { Lanes, Slice } from './lanes';

/** Rows of the timeline that a feature brings, one for each lane. */
export interface OwnRows {
  /** The heading that they stand under. Features may share one. */
  group: string;
  rows: { id: TrackId; title: string }[];
  /** The group starts closed, however few rows it has. */
  isFolded?: boolean;
}

/**
 * Where in its row a track is drawn. `top` and `bottom` are thin strips along `main`; each `below`
 * adds a line to the rows whose lane has slices. Of several `main` tracks the user picks one.
 */
export type Band = 'main' | 'top' | 'bottom' | 'below';

interface TrackBase {
  id: string;
  title: string;
  /** What its lanes are numbered by. */
  owner: 'thread' | 'cpu' | OwnRows;
  band: Band;
  /** It may be a getter, for lanes that are costly and seldom drawn. */
  readonly lanes: Lanes;
  /** It has nothing to tell, and is a row's main track only where there is no other. */
  isFallback?: boolean;
  /** Its entries in the legend. */
  legend?: readonly Look[];
  /** Sentences about a slice, without full stops, for the pointer and the selection. */
  notes?: (lane: number, slice: Slice) => string[];
}

/** Slices that each have one of a few looks. */
export interface StatesTrack extends TrackBase {
  kind: 'states';
  looks: readonly Look[];
  /** The index of a value's look. */
  lookOf: (value: number) => number;
}

/** Slices with names. One that has a name takes its colour from it. */
export interface SpansTrack extends Omit<StatesTrack, 'kind'> {
  kind: 'spans';
  nameOf: (value: number) => string | undefined;
  /** The whole span that a slice is part of, if both its ends were seen. */
  spanOf?: (value: number) => (TimeRange & { name: string }) | undefined;
  /** The thread that a click on the slice selects. */
  threadOf?: (value: number) => number | undefined;
}

/** An instant at the start of each slice. */
export interface MarksTrack extends TrackBase {
  kind: 'marks';
  /** They are drawn as bars of their count. One in each `periodNs` fills a bar; without it, the densest column does. */
  density?: { periodNs?: number };
}

/** A number that holds from the start of each slice. */
export interface CounterTrack extends TrackBase {
  kind: 'counter';
  unit: Unit;
  /** NaN where it is unknown. */
  numberOf: (value: number) => number;
  /** What NaN means, if not that. */
  noNumber?: string;
}

/** One lane for each thread, CPU or row of its own. */
export type Track = StatesTrack | SpansTrack | MarksTrack | CounterTrack;
