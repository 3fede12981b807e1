import * as v from 'valibot';
import { fields, playerStep, scenarioHeader, shortText, wholeNumber } from './parse';

export const RACES = ['wakeup-state', 'alert-swap', 'last-match'] as const;
const TRACERS = ['ftrace', 'lttng', 'lttng-old'] as const;
/** The longest run of any race has fewer than 30. */
const MAX_MOVES = 200;
const MAX_TEXT = 100;
export const MAX_NAME = 300;

const text = v.pipe(
  v.string('must be text, in quotes'),
  v.maxLength(MAX_TEXT, `may have at most ${MAX_TEXT} characters`),
);

const decoderSchema = v.strictObject(
  {
    value: text,
    kernel: text,
    tracer: v.picklist(TRACERS, `must be one of ${TRACERS.join(', ')}`),
  },
  'must be an object with the fields value, kernel and tracer',
);

const MOVES_MESSAGE = 'must be text that says who moves in turn, such as "AABAB"';

const race = v.picklist(RACES, `must be one of ${RACES.join(', ')}`);
const fixed = v.optional(v.boolean('must be true or false'), false);
/** Without them the view plays a worked example. */
const moves = v.optional(
  v.pipe(
    v.string(MOVES_MESSAGE),
    v.transform((typed) => typed.toUpperCase().replace(/[\s,]/g, '')),
    v.maxLength(MAX_MOVES, `may have at most ${MAX_MOVES} moves`),
    v.regex(/^[AB]*$/, MOVES_MESSAGE),
  ),
);
/** The run as it was before the fix was switched, which switching back returns to. */
const beforeSwitch = v.optional(fields({ moves, step: playerStep }));

const name = shortText(MAX_NAME);
const cpu = v.optional(wholeNumber(0, 0xffff));

/** One misreported sleep of a real trace. Times are seconds on its clock, as text to keep every digit. */
const observedSchema = fields({
  trace: name,
  kernel: v.optional(name),
  sleeper: name,
  sleeperCpu: cpu,
  waker: v.optional(name),
  wakerCpu: cpu,
  wakingAt: v.optional(text),
  switchAt: text,
  wakeupAt: text,
});

export const raceSchema = fields({
  ...scenarioHeader('race'),
  race,
  fixed,
  moves,
  decoder: v.optional(decoderSchema),
  observed: v.optional(observedSchema),
  beforeSwitch,
  /** Where the user left the other races. */
  shelved: v.optional(
    v.pipe(
      v.array(fields({ race, fixed, moves, beforeSwitch, step: playerStep }), 'must be a list'),
      v.maxLength(RACES.length, `may have at most ${RACES.length} entries`),
    ),
  ),
});

export type RaceScenario = v.InferOutput<typeof raceSchema>;
export type RaceId = RaceScenario['race'];
export type DecoderInput = v.InferOutput<typeof decoderSchema>;
export type ObservedSleep = v.InferOutput<typeof observedSchema>;
