import type * as v from 'valibot';
import { InputError } from '../base/input-error';
import { formatBytes } from '../base/units';
import { assignSchema } from './assign';
import { parseJson } from './json';
import { parseWith, SCENARIO_VERSION } from './parse';
import { raceSchema } from './race';
import { ringSchema } from './ring';
import { statSchema } from './stat';
import { threadsSchema } from './threads';
import { traceSchema } from './trace';

const SCHEMAS = {
  assign: assignSchema,
  stat: statSchema,
  ring: ringSchema,
  threads: threadsSchema,
  race: raceSchema,
  trace: traceSchema,
};

export type Kind = keyof typeof SCHEMAS;
export type ScenarioOf<K extends Kind> = v.InferOutput<(typeof SCHEMAS)[K]>;
export type Scenario = ScenarioOf<Kind>;

export const MAX_SCENARIO_BYTES = 8 << 20;

export function isKind(name: unknown): name is Kind {
  return typeof name === 'string' && Object.hasOwn(SCHEMAS, name);
}

export function parseScenario(input: unknown): Scenario {
  if (Array.isArray(input)) {
    throw new InputError(
      "This is a list. Give one scenario, or one a line, as jq -c '.[]' prints them.",
    );
  }
  if (typeof input !== 'object' || input === null) {
    throw new InputError(
      'A scenario is a JSON object, such as {"version": 1, "kind": "assign", …}.',
    );
  }
  const { version, kind } = input as Record<string, unknown>;
  if (typeof version === 'number' && version > SCENARIO_VERSION) {
    throw new InputError(
      `This scenario has version ${version}, from a newer perfloupe. This one reads version ${SCENARIO_VERSION}: update it.`,
    );
  }
  if (!isKind(kind)) {
    const found = typeof kind === 'string' ? `, not "${kind.slice(0, 40)}"` : '';
    throw new InputError(
      `A scenario's "kind" is one of ${Object.keys(SCHEMAS).join(', ')}${found}.`,
    );
  }
  return parseWith(SCHEMAS[kind], input);
}

export function parseScenarioText(text: string): Scenario {
  if (text.length > MAX_SCENARIO_BYTES) {
    throw new InputError(`A scenario may take at most ${formatBytes(MAX_SCENARIO_BYTES)}.`);
  }
  return parseScenario(parseJson(text));
}
