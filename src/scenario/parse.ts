import * as v from 'valibot';
import { InputError } from '../base/input-error';

export const SCENARIO_VERSION = 1;

/** The two entries that every scenario starts with. */
export function scenarioHeader<const Kind extends string>(kind: Kind) {
  return {
    version: v.literal(SCENARIO_VERSION, `must be the number ${SCENARIO_VERSION}`),
    kind: v.literal(kind),
  };
}

export function wholeNumber(min: number, max: number) {
  const message = `must be a whole number from ${min} to ${max}`;
  return v.pipe(
    v.number(message),
    v.integer(message),
    v.minValue(min, message),
    v.maxValue(max, message),
  );
}

export function shortText(most: number) {
  return v.pipe(v.string('must be text'), v.maxLength(most, `may have at most ${most} characters`));
}

/** A position of the player. */
export const playerStep = wholeNumber(0, Number.MAX_SAFE_INTEGER);

/** A script as it was typed, with its comments and mistakes. The size of a scenario limits it. */
export const scriptText = v.optional(v.string('must be text'));

/** Strict, so that a misspelt optional field is not silently taken for its default. */
export function fields<const Entries extends v.ObjectEntries>(entries: Entries) {
  const names = Object.keys(entries).join(', ');
  return v.strictObject(entries, (issue) =>
    issue.expected === 'never'
      ? `is not a field here; the fields are ${names}`
      : `must be an object with the fields ${names}`,
  );
}

/** Refuses with the path of the first thing that is wrong. */
export function parseWith<Schema extends v.GenericSchema>(
  schema: Schema,
  input: unknown,
): v.InferOutput<Schema> {
  const parsed = v.safeParse(schema, input, { abortEarly: true });
  if (parsed.success) return parsed.output;
  const [issue] = parsed.issues;
  const path = v.getDotPath(issue);
  if (path === null) throw new InputError(issue.message);
  const isStrayKey = issue.message.startsWith('Invalid key: Expected never');
  const problem = isStrayKey
    ? 'is not a field here'
    : issue.input === undefined
      ? 'is missing'
      : issue.message.slice(0, 300);
  throw new InputError(`In the scenario, ${path}: ${problem}${problem.endsWith('.') ? '' : '.'}`);
}
