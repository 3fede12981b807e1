import fs from 'node:fs';
import zlib from 'node:zlib';
import { plan, run } from '../../../src/engine/areas/stat';

export function statVectors(name) {
  const file = new URL(`../../fixtures/vectors/${name}.jsonl.gz`, import.meta.url);
  const lines = zlib.gunzipSync(fs.readFileSync(file)).toString().trim().split('\n');
  return lines.map((line) => JSON.parse(line));
}

export function scenario(events, cpu = 'skylake', more = {}) {
  return { version: 1, kind: 'stat', cpu, smt: true, watchdog: true, events, ...more } as const;
}

export const predict = (events, cpu?, more?) => run(scenario(events, cpu, more));
export const planOf = (events, cpu?, more?) => plan(scenario(events, cpu, more));

/** Each event's share, or "refused". */
export async function shares(events, cpu?, more?) {
  const result = await predict(events, cpu, more);
  return result.events.map((e) => (e.status === 'not-supported' ? 'refused' : e.running));
}

export async function smallestShare(events, cpu?, more?) {
  return Math.min(...(await predict(events, cpu, more)).events.map(({ running }) => running));
}
