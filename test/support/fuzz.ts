import { randomLcg } from 'd3';

/** `npm run fuzz` raises this; the default keeps the suite quick. */
const RUNS = Number(process.env.PERFLOUPE_FUZZ_RUNS ?? 100);
const SEED = Number(process.env.PERFLOUPE_FUZZ_SEED ?? 1);

const EDGE_BYTES = [0, 1, 0x0a, 0x20, 0x2d, 0x39, 0x7f, 0x80, 0xff];
const EDGE_VALUES = [
  null,
  true,
  -1,
  0,
  1,
  0.5,
  63,
  64,
  2 ** 31,
  2 ** 53,
  1e308,
  '',
  'x',
  '__proto__',
  [],
  {},
];

function dice(run) {
  const random = randomLcg(SEED * 1_000_003 + run);
  // Neighbouring seeds start alike.
  for (let i = 0; i < 4; i++) random();
  const below = (limit) => Math.floor(random() * limit);
  return { below, pick: (list) => list[below(list.length)] };
}

function mutateBytes(original, { below, pick }) {
  let bytes = Uint8Array.from(original);
  for (let edits = 1 + below(4); edits > 0 && bytes.length > 0; edits--) {
    // Headers and trailers hold the lengths and offsets, so they get most of the damage.
    const edge = below(Math.min(bytes.length, 512));
    const at = pick([edge, bytes.length - 1 - edge, below(bytes.length), below(bytes.length)]);
    const end = Math.min(bytes.length, at + 1 + below(pick([4, 8, 200])));
    const join = (...parts) => new Uint8Array(Buffer.concat(parts));
    pick([
      () => (bytes[at] ^= 1 << below(8)),
      () => (bytes[at] = below(256)),
      () => (bytes[at] = pick(EDGE_BYTES)),
      () => bytes.fill(pick(EDGE_BYTES), at, end),
      () => bytes.copyWithin(below(bytes.length), at, end),
      () => (bytes = join(bytes.subarray(0, at), bytes.subarray(end))),
      () => (bytes = join(bytes.subarray(0, end), bytes.subarray(at))),
      () => (bytes = bytes.slice(0, below(bytes.length))),
    ])();
  }
  return bytes;
}

const holders = (value) =>
  value && typeof value === 'object' ? [value, ...Object.values(value).flatMap(holders)] : [];

function mutateJson(original, { below, pick }) {
  const copy = structuredClone(original);
  for (let edits = 1 + below(2); edits > 0; edits--) {
    const holder = pick(holders(copy));
    const key = pick(Object.keys(holder));
    if (key === undefined) continue;
    const old = holder[key];
    pick([
      () => (holder[key] = structuredClone(pick(EDGE_VALUES))),
      () => (Array.isArray(holder) ? holder.splice(Number(key), 1) : delete holder[key]),
      () => (holder[key] = typeof old === 'number' ? pick([old + 1, old - 1, old * 16]) : old),
      () =>
        (holder[key] =
          typeof old === 'boolean' ? !old : structuredClone(pick(Object.values(holder)))),
      () => Array.isArray(holder) && holder.push(structuredClone(old)),
    ])();
  }
  return copy;
}

function mutate(sample, random) {
  if (sample instanceof Uint8Array) return mutateBytes(sample, random);
  if (typeof sample !== 'string') return mutateJson(sample, random);
  return new TextDecoder().decode(mutateBytes(new TextEncoder().encode(sample), random));
}

/**
 * Feeds `open` seeded mutations of the samples (bytes, text or JSON values). Returns every failure
 * other than an InputError, so a test reads `expect(await fuzz(samples, open)).toEqual([])`.
 */
export async function fuzz(samples, open) {
  const failures = [];
  for (let run = 0; run < RUNS && failures.length < 5; run++) {
    try {
      await open(mutate(samples[run % samples.length], dice(run)));
    } catch (error) {
      if (error?.name !== 'InputError') failures.push(`seed ${SEED}, run ${run}: ${error?.stack}`);
    }
  }
  return failures;
}
