import * as v from 'valibot';
import type { TrackId } from '../base/tracks';
import { scenarioHeader, wholeNumber } from './parse';
import { range, source, time } from './trace-parts';
import { tabViewsSchema } from './trace-tabs';

const MAX_LISTED = 10_000;
const MAX_PLOTS = 50;

const shortText = v.pipe(v.string(), v.maxLength(1000));
const id = wholeNumber(0, 2 ** 31 - 1);
/** Tids are used again, so a time says which thread is meant. */
const thread = v.object({ tid: id, bornNs: v.optional(time) });
/** The row of a CPU, a disk or a counter. */
const otherTrack = v.object({
  track: v.pipe(
    shortText,
    v.regex(/^(?!thread:)[a-z-]+:/),
    v.transform((track) => track as TrackId),
  ),
});
const track = v.union([thread, otherTrack]);
const percent = v.pipe(v.number(), v.minValue(0), v.maxValue(100));
const listOf = <Item extends v.GenericSchema>(item: Item) =>
  v.optional(v.pipe(v.array(item), v.maxLength(MAX_LISTED)));

const seconds = v.pipe(v.number(), v.minValue(0), v.finite());
/** The part of the recording that is loaded. Every other time counts from that part's first event. */
const filter = v.object({
  fromSeconds: v.optional(seconds),
  toSeconds: v.optional(seconds),
  schedulerOnly: v.optional(v.boolean()),
});

const trackOrder = v.picklist([
  'running',
  'runnable',
  'preempted',
  'sleeping',
  'uninterruptible',
  'idle',
  'stopped',
  'latency',
  'switches',
  'migrations',
  'name',
  'tid',
]);

const plot = v.object({ event: shortText, field: shortText });
export type Plot = v.InferOutput<typeof plot>;

/** All that the page shows of a trace. A field that is added here is in the view's state and its link. */
const viewSchema = v.object({
  viewport: v.optional(range),
  range: v.optional(range),
  selection: v.optional(v.intersect([track, v.object({ ns: v.optional(time) })])),
  /** The instant that was chosen: the timeline draws a line there, and the Locks tab shows it. */
  cursorNs: v.optional(time),
  /** The span of the selected thread that the side panel explains. */
  span: v.optional(
    v.object({ name: v.pipe(v.string(), v.maxLength(10_000)), fromNs: time, toNs: time }),
  ),
  showsPath: v.optional(v.boolean()),
  /** The selection's CPU and waker are pinned. Not after a click on a track, which must not shift under the pointer. */
  showsContext: v.optional(v.boolean()),
  search: v.optional(shortText),
  order: v.optional(trackOrder),
  byProcess: v.optional(v.boolean()),
  pins: listOf(track),
  /** Pids, 0 for the CPUs, and the titles of other groups. */
  collapsed: listOf(v.union([id, shortText])),
  /** The id of the track that fills the threads' rows. */
  colourBy: v.optional(shortText),
  /** The fields that are drawn as tracks. */
  plots: v.optional(v.pipe(v.array(plot), v.maxLength(MAX_PLOTS))),
  /** How the user has sorted each table. */
  sorts: listOf(v.object({ table: shortText, column: shortText, descending: v.boolean() })),
  /** The files that gave names to addresses, so that the receiver is asked for them. */
  symbolFiles: listOf(shortText),
  relativeTime: v.optional(v.boolean()),
  side: v.optional(v.picklist(['findings', 'selection'])),
  tab: v.optional(v.keyof(tabViewsSchema)),
  /** Whether the tabs have the whole window. Without it, the tab decides. */
  maximised: v.optional(v.boolean()),
  /** The tabs' share of the height and the side's of the width, once the user has set them. */
  tabsPercent: v.optional(percent),
  sidePercent: v.optional(percent),
  ...v.partial(tabViewsSchema).entries,
});

/** A place in a trace. With no source, it is the start page. */
export const traceSchema = v.object({
  ...scenarioHeader('trace'),
  source: v.optional(source),
  filter: v.optional(filter),
  ...viewSchema.entries,
});

export type StoredTrack = v.InferOutput<typeof track>;
export type StoredView = v.InferOutput<typeof viewSchema>;
export type TraceScenario = v.InferOutput<typeof traceSchema>;
export type TrackOrder = v.InferOutput<typeof trackOrder>;
