import * as v from 'valibot';
import { scenarioHeader } from './parse';

export const RACES = ['wakeup-state', 'alert-swap', 'last-match'] as const;
const TRACERS = ['ftrace', 'lttng', 'lttng-old'] as const;
/** The longest run of any race has fewer than 30. */
const MAX_MOVES = 200;
const MAX_TEXT = 100;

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

export const raceSchema = v.strictObject(
  {
    ...scenarioHeader('race'),
    race: v.picklist(RACES, `must be one of ${RACES.join(', ')}`),
    fixed: v.optional(v.boolean('must be true or false'), false),
    /** Without it the view plays a worked example. */
    moves: v.optional(
      v.pipe(
        v.string(MOVES_MESSAGE),
        v.transform((moves) => moves.toUpperCase().replace(/[\s,]/g, '')),
        v.maxLength(MAX_MOVES, `may have at most ${MAX_MOVES} moves`),
        v.regex(/^[AB]*$/, MOVES_MESSAGE),
      ),
    ),
    decoder: v.optional(decoderSchema),
  },
  'is not a field here; the fields are version, kind, race, fixed, moves, decoder',
);

export type RaceScenario = v.InferOutput<typeof raceSchema>;
export type RaceId = RaceScenario['race'];
export type DecoderInput = v.InferOutput<typeof decoderSchema>;
