import fs from 'node:fs';
import { piecesOf, refuseDamage } from '../../../src/formats/compression/codec';
import { decompress } from '../../../src/formats/compression/xz';
import { readFiles } from '../../support/events';
import { fixturePath, memoryFile, stackOf } from '../../support/read';

export const recorded = (name) => fixturePath(`recorded/${name}`);
export const expectedFor = (name) =>
  JSON.parse(fs.readFileSync(recorded(`${name.split('/')[0]}/expected.json`), 'utf8'));

export async function bytesOf(name) {
  const bytes = fs.readFileSync(recorded(name));
  if (!name.endsWith('.xz')) return bytes;
  const { source } = memoryFile(bytes);
  const parts: Buffer[] = [];
  await decompress(piecesOf(source), (part) => parts.push(Buffer.from(part)), source, refuseDamage);
  return Buffer.concat(parts);
}

export const textOf = async (name) => (await bytesOf(name)).toString();

/** Every event in time order, with its slots and fields by name. */
export function eventsOf(trace, limit = Infinity) {
  const { time, cpu, tid, type, context, offsets, args, argStart } = trace.events;
  return Array.from(trace.order.subarray(0, limit) as Uint32Array, (row) => {
    const { name, slots, fields } = trace.types[type[row]];
    const slotValue = ({ kind, at }) => {
      const [value, low] = args.subarray(argStart[row] + at);
      if (kind === 'word') return (BigInt(value >>> 0) << 32n) + BigInt(low >>> 0);
      return kind === 'string' ? trace.strings.get(value) : value;
    };
    return {
      name,
      ns: trace.baseNs + BigInt(Math.round(time[row])),
      cpu: cpu[row],
      tid: tid[row],
      context: context[row],
      slots: Object.fromEntries(slots.map((slot) => [slot.field, slotValue(slot)])),
      fields: Object.fromEntries(fields(offsets.of(row)).map((field) => [field.name, field.value])),
      stack: stackOf(trace, row),
    };
  });
}

/** In the terms of a recording's expected.json. */
export function totalsOf(trace) {
  const byName = {};
  for (const { name, id } of trace.types) byName[name] = (byName[name] ?? 0) + trace.typeCounts[id];
  return { events: trace.events.count, byName, lost: trace.lost, durationNs: trace.durationNs };
}

export const expectedTotals = (name) => {
  const { events, byName, lost, durationNs } = expectedFor(name);
  return { events, byName, lost, durationNs };
};

export const noticesOf = (trace) => trace.notices.map(({ kind, message }) => `${kind}: ${message}`);

/** Seconds as the tools print them. */
export const secondsOf = (ns) => `${ns / 10n ** 9n}.${String(ns % 10n ** 9n).padStart(9, '0')}`;

/** For fuzzing. A read out of bounds becomes a refusal further up, but these readers check their own. */
export async function readAndDecode(bytes, limit = Infinity) {
  const trace = await readFiles({ bytes }).catch((error) => Promise.reject(error.cause ?? error));
  return eventsOf(trace, limit);
}
