import * as v from 'valibot';
import {
  DEFAULT_COSTS,
  DEFAULT_LOAD,
  LOAD_RANGES,
  MAX_COST_NS,
  MAX_EVENTS,
  MAX_SHARDS,
  MAX_TRACE_NAME,
} from '../base/threads-settings';
import { fields, playerStep, scenarioHeader, scriptText, shortText, wholeNumber } from './parse';

export const MAX_SCRIPT_OPS = 100_000;
export const MAX_TID = 2 ** 31 - 1;

/** perf uses -1 for "unknown", as a pid and as a tid. */
const id = wholeNumber(-1, MAX_TID);

function list<Item extends v.GenericSchema>(item: Item, limit: number) {
  return v.pipe(v.array(item), v.maxLength(limit, `may have at most ${limit} entries`));
}

const opSchema = v.variant(
  'op',
  [
    v.strictObject({ op: v.literal('findnew'), pid: v.optional(id, -1), tid: id }),
    v.strictObject({ op: v.literal('find'), pid: v.optional(id, -1), tid: id }),
    v.strictObject({ op: v.literal('put'), tid: id }),
    v.strictObject({ op: v.literal('remove'), tid: id }),
  ],
  'must be findnew, find, put or remove',
);

const setting = (name: keyof typeof DEFAULT_LOAD) =>
  v.optional(wholeNumber(LOAD_RANGES[name].min, LOAD_RANGES[name].max), DEFAULT_LOAD[name]);

const loadSchema = v.strictObject({
  seed: setting('seed'),
  events: setting('events'),
  threads: setting('threads'),
  threadsPerProcess: setting('threadsPerProcess'),
  burst: setting('burst'),
  findPercent: setting('findPercent'),
  exitPercent: setting('exitPercent'),
  tidStride: setting('tidStride'),
});

const traceSchema = v.pipe(
  v.strictObject({
    name: v.optional(shortText(MAX_TRACE_NAME)),
    pid: list(id, MAX_EVENTS),
    tid: list(id, MAX_EVENTS),
    /** How many lookups the trace had, where these are only the first. */
    total: v.optional(wholeNumber(0, Number.MAX_SAFE_INTEGER)),
  }),
  v.check(({ pid, tid }) => pid.length === tid.length, 'needs one pid for each tid'),
);

const cost = (defaultNs: number) => v.optional(wholeNumber(0, MAX_COST_NS), defaultNs);

const costsSchema = v.strictObject({
  workNs: cost(DEFAULT_COSTS.workNs),
  lockNs: cost(DEFAULT_COSTS.lockNs),
  nodeNs: cost(DEFAULT_COSTS.nodeNs),
  createNs: cost(DEFAULT_COSTS.createNs),
  removeNs: cost(DEFAULT_COSTS.removeNs),
});

const feeds = {
  script: v.optional(list(opSchema, MAX_SCRIPT_OPS)),
  load: v.optional(loadSchema),
  trace: v.optional(traceSchema),
};

/** What the view has put aside, so that coming back to it loses nothing. */
const shelvedSchema = fields({
  ...feeds,
  scriptStep: v.optional(playerStep),
  loadStep: v.optional(playerStep),
  traceStep: v.optional(playerStep),
  compare: v.optional(costsSchema),
});

const viewSchema = fields({
  pinnedShard: v.optional(wholeNumber(0, MAX_SHARDS - 1)),
  heat: v.optional(v.picklist(['lookups', 'nodesVisited'], 'must be "lookups" or "nodesVisited"')),
});

export const threadsSchema = v.pipe(
  v.strictObject({
    ...scenarioHeader('threads'),
    shards: wholeNumber(1, MAX_SHARDS),
    lastMatch: v.optional(v.boolean('must be true or false'), true),
    ...feeds,
    compare: v.optional(costsSchema),
    scriptText,
    shelved: v.optional(shelvedSchema),
    view: v.optional(viewSchema),
  }),
  v.check(
    ({ script, load, trace }) => [script, load, trace].filter(Boolean).length === 1,
    'A "threads" scenario needs exactly one of "script", "load" and "trace".',
  ),
);

export type ThreadsScenario = v.InferOutput<typeof threadsSchema>;
export type Op = v.InferOutput<typeof opSchema>;
export type Load = v.InferOutput<typeof loadSchema>;
export type TraceLookups = v.InferOutput<typeof traceSchema>;
export type Costs = v.InferOutput<typeof costsSchema>;
