import * as v from 'valibot';
import { lockViewSchema } from './locks';
import { scenarioHeader, wholeNumber } from './parse';

/** A text trace up to this many bytes travels inside its link. */
export const MAX_LINKED_TEXT = 64 << 10;
const MAX_LISTED = 10_000;

const shortText = v.pipe(v.string(), v.maxLength(1000));
const id = wholeNumber(0, 2 ** 31 - 1);
/** Nanoseconds since the trace's first event. */
const time = v.pipe(v.number(), v.finite());
const range = v.pipe(
  v.object({ fromNs: time, toNs: time }),
  v.check(({ fromNs, toNs }) => fromNs < toNs, 'must end after it begins'),
);
/** Tids are used again, so a time says which thread is meant. */
const thread = v.object({ tid: id, bornNs: v.optional(time) });

const source = v.variant('type', [
  v.object({ type: v.literal('sample'), name: shortText }),
  v.object({
    type: v.literal('text'),
    name: shortText,
    text: v.pipe(v.string(), v.maxLength(MAX_LINKED_TEXT)),
  }),
  v.object({
    type: v.literal('file'),
    name: shortText,
    size: wholeNumber(0, Number.MAX_SAFE_INTEGER),
    fingerprint: shortText,
  }),
]);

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

/** A place in a trace. With no source, it is the start page. */
export const traceSchema = v.object({
  ...scenarioHeader('trace'),
  source: v.optional(source),
  filter: v.optional(filter),
  viewport: v.optional(range),
  range: v.optional(range),
  selection: v.optional(v.object({ ...thread.entries, ns: v.optional(time) })),
  showsPath: v.optional(v.boolean()),
  search: v.optional(shortText),
  order: v.optional(trackOrder),
  byProcess: v.optional(v.boolean()),
  pins: v.optional(v.pipe(v.array(thread), v.maxLength(MAX_LISTED))),
  /** Pids, and 0 for the CPUs. */
  collapsed: v.optional(v.pipe(v.array(id), v.maxLength(MAX_LISTED))),
  relativeTime: v.optional(v.boolean()),
  tab: v.optional(v.picklist(['threads', 'locks', 'events', 'notices'])),
  events: v.optional(
    v.object({
      name: v.optional(shortText),
      cpu: v.optional(id),
      text: v.optional(shortText),
      ofSelection: v.optional(v.boolean()),
    }),
  ),
  locks: v.optional(lockViewSchema),
});

export type TraceScenario = v.InferOutput<typeof traceSchema>;
export type TraceSource = v.InferOutput<typeof source>;
export type TrackOrder = v.InferOutput<typeof trackOrder>;
