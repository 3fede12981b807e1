import * as v from 'valibot';
import { STAT_LIMITS } from '../base/stat-limits';
import { formatCount } from '../base/units';
import { scenarioHeader, wholeNumber } from './parse';

function text(most: number) {
  return v.pipe(
    v.string('must be text'),
    v.maxLength(most, `may have at most ${formatCount(most)} characters`),
  );
}

const switchedOn = v.optional(v.boolean('must be true or false'), true);

export const EVENT_NAME = /^[a-z][\w.-]*$/;

const extraEvents = v.pipe(
  // Counted first, so that a huge table is refused before each of its entries is checked.
  v.custom<Record<string, string>>(
    (table) =>
      typeof table !== 'object' || Object.keys(table ?? {}).length <= STAT_LIMITS.extraEvents,
    `may hold at most ${formatCount(STAT_LIMITS.extraEvents)} events`,
  ),
  v.record(
    v.pipe(
      text(STAT_LIMITS.nameLength),
      v.regex(EVENT_NAME, 'must be an event name in lower case, such as "l1d.replacement"'),
    ),
    v.pipe(
      v.string('must be text'),
      v.regex(
        /^[\da-f]{1,16}(\/[\da-f]{1,16})?$/,
        'must be "config" or "config/config1" in hex, such as "1b7/10001"',
      ),
    ),
    'must be an object from event names to encodings',
  ),
);

const flag = v.optional(v.boolean('must be true or false'));

const counters = v.strictObject(
  {
    /** With none, the machine has no PMU. */
    general: wholeNumber(0, STAT_LIMITS.counters),
    fixed: v.optional(wholeNumber(0, STAT_LIMITS.counters)),
    /** The numbers are the most that the machine can have, and not known. */
    assumed: flag,
  },
  'must be an object with "general" and, optionally, "fixed" and "assumed"',
);

const entries = {
  ...scenarioHeader('stat'),
  cpu: text(STAT_LIMITS.nameLength),
  smt: switchedOn,
  watchdog: switchedOn,
  /** A virtual machine, which may be given fewer counters than its CPU has. */
  guest: flag,
  /** How many counters the kernel found, if not all those of the CPU. */
  counters: v.optional(counters),
  /** An event list, or a whole `perf stat` or `perf record` command. */
  events: text(STAT_LIMITS.commandLength),
  /** What `perf stat` really printed. */
  observed: v.optional(text(STAT_LIMITS.observedLength)),
  /** Names that the CPU's catalog lacks, from a vendor's event file. */
  extraEvents: v.optional(extraEvents),
};

export const statSchema = v.strictObject(
  entries,
  `is not a field here; the fields are ${Object.keys(entries).join(', ')}`,
);
export type StatScenario = v.InferOutput<typeof statSchema>;
