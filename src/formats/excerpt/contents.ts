/** What version 1 of an excerpt holds. Every later release must read it: add only optional entries. */
import * as v from 'valibot';
import { CAUSE_KEYS } from '../../base/causes';
import { GAP_CAUSES, type GapCause } from '../../base/coverage';
import { MAX_EXCERPT_EVENTS, MAX_NOTE_LENGTH } from '../../base/excerpt-page';
import { LOCK_KINDS } from '../../base/lock-keys';
import { shortText, wholeNumber } from '../../scenario/parse';
import { viewSchema } from '../../scenario/trace';
import { MAX_TYPES } from '../../trace/event-type';
import { MAX_CPUS } from '../../trace/sink';

/** By `Context`. */
export const CONTEXT_KEYS = ['unknown', 'task', 'softirq', 'hardirq', 'nmi'];
/** By `Cause`. */
export const REASON_KEYS = [...CAUSE_KEYS, 'dead'] as const;
const MAX_LISTED = 1 << 20;

const column = v.instance(Float64Array<ArrayBufferLike>);
const list = <Item extends v.GenericSchema>(item: Item, most = MAX_LISTED) =>
  v.pipe(v.array(item), v.maxLength(most));
const text = v.string();
const maybeText = v.optional(text);
const flag = v.optional(v.boolean());
const int = wholeNumber(-(2 ** 31), 2 ** 31 - 1);
const count = wholeNumber(0, Number.MAX_SAFE_INTEGER);
const time = v.pipe(v.number(), v.minValue(-(2 ** 62)), v.maxValue(2 ** 62));
const length = v.pipe(time, v.minValue(0));

/** An enum: each value is an index into `names`. */
const named = v.object({ names: list(text, 256), values: column });
/** `offset` is from the time of a slice's row to its start. */
const laneEntries = { sizes: column, row: column, offset: column };
const lanes = v.object({ ...laneEntries, value: column });

/** The events of one type that have the same fields. Its columns have an entry for each of them. */
const layout = v.object({
  type: count,
  /** A word has `low` too. A string or a state is an index into `strings`. */
  slots: list(
    v.object({
      name: text,
      kind: v.picklist(['int', 'word', 'string', 'state']),
      values: column,
      low: v.optional(column),
    }),
    64,
  ),
  fields: list(
    v.union([
      v.object({ name: text, slot: count }),
      v.object({ name: text, numbers: column }),
      v.object({ name: text, texts: column }),
    ]),
  ),
});

const causes = v.object({
  /** Of `EVIDENCE_KEYS`. */
  evidence: list(text, 256),
  reasons: list(
    v.object({
      cause: v.picklist(REASON_KEYS),
      within: maybeText,
      blockedIn: maybeText,
      device: maybeText,
      lock: maybeText,
      thread: v.optional(count),
      isInferred: flag,
      interrupt: maybeText,
      note: maybeText,
    }),
  ),
  /** For each slice of the states. `offset` is from that slice's start. */
  parts: v.object({ sizes: column, offset: column, reason: column }),
  throttles: list(
    v.object({
      thread: count,
      slice: count,
      cpu: int,
      fromNs: time,
      toNs: time,
      limit: text,
      isProbed: v.boolean(),
    }),
  ),
});

const locks = v.object({
  locks: list(
    v.object({
      high: int,
      low: int,
      kind: v.picklist(LOCK_KINDS),
      pid: int,
      isMmapLock: v.boolean(),
      symbol: maybeText,
    }),
  ),
  holders: lanes,
  waits: v.object({
    lock: column,
    thread: column,
    flags: column,
    beginRow: column,
    endRow: column,
    wordRow: column,
    outcome: named,
    owner: column,
    writerAhead: column,
    neverLeft: column,
  }),
});

export const contentsSchema = v.object({
  origin: v.object({ name: maybeText, format: text, fromNs: length, durationNs: length }),
  note: shortText(MAX_NOTE_LENGTH),
  hasNamesReplaced: v.boolean(),
  view: viewSchema,
  baseNs: v.pipe(v.string(), v.regex(/^-?\d{1,20}$/)),
  durationNs: length,
  facts: v.object({
    kernel: maybeText,
    host: maybeText,
    arch: maybeText,
    isAndroid: flag,
    cpuCount: v.optional(wholeNumber(0, 2 ** 16)),
    lttng: v.optional(v.object({ version: v.optional(v.tuple([count, count, count])) })),
    pluginStates: flag,
    wakeupTracer: flag,
    schedulerOnly: flag,
  }),
  notices: list(v.object({ kind: text, message: text }), 1000),
  perTask: v.boolean(),
  gaps: list(
    v.object({
      cpu: wholeNumber(0, 2 ** 16 - 1),
      fromNs: length,
      toNs: length,
      cause: v.picklist(Object.keys(GAP_CAUSES) as GapCause[]),
      count: v.nullable(count),
      previousRow: int,
      nextRow: int,
    }),
  ),
  strings: list(text, 8 * MAX_LISTED),
  types: list(
    v.object({
      name: shortText(10_000),
      fieldNames: v.optional(list(text)),
      sampling: v.optional(
        v.object({
          unit: v.picklist(['ns', 'events', 'samples']),
          isOffCpu: flag,
          isUntimed: flag,
          hasOwnRoot: flag,
        }),
      ),
    }),
    MAX_TYPES,
  ),
  layouts: list(layout),
  /** The first `count` are those of the range, by time. The context follows. */
  events: v.object({
    count: wholeNumber(0, MAX_EXCERPT_EVENTS),
    time: column,
    cpu: column,
    tid: column,
    context: named,
    layout: column,
    stack: column,
    period: column,
  }),
  outerEnds: column,
  frames: v.object({ space: named, high: column, low: column, symbol: column, module: column }),
  /** Innermost frame first. An event's `stack` counts from 1. */
  stacks: v.object({ sizes: column, frame: column }),
  narrowPids: list(int),
  threads: list(
    v.object({
      tid: int,
      pid: int,
      bornNs: time,
      name: text,
      earlierNames: list(text),
      processName: maybeText,
      cgroup: maybeText,
      exits: list(v.tuple([shortText(100), count]), 256),
      migrations: count,
      completeRunsNs: time,
    }),
  ),
  states: v.object({ ...laneEntries, value: named }),
  cpuCount: wholeNumber(0, MAX_CPUS),
  cpus: lanes,
  interrupts: v.optional(lanes),
  earlyWakers: v.object({ row: column, waker: column }),
  causes: v.optional(causes),
  locks,
});

export type Contents = v.InferOutput<typeof contentsSchema>;
export type Named = v.InferOutput<typeof named>;
export type StoredLanes = v.InferOutput<typeof lanes>;
export type Layout = v.InferOutput<typeof layout>;
