import { describe, expect, test } from 'vitest';
import { ByteFinder } from '../../src/formats/byte-finder';
import { sourceOfBytes } from '../../src/trace/byte-source';

const SIZE = 2 ** 24 + 2 ** 21;

function streamOf(bytes) {
  const source = sourceOfBytes(bytes);
  return { ...source, fetch: (offset, length) => Promise.resolve(source.read(offset, length)) };
}

async function passes(sieve, offset) {
  const verdict = sieve(offset);
  return typeof verdict === 'boolean' ? verdict : verdict.then(() => passes(sieve, offset));
}

describe.each([
  ['read', sourceOfBytes],
  ['streamed', streamOf],
])('in a file that is %s', (_, sourceOf) => {
  test.each(['NeeDle', 'Ne', 'N'])(
    '%s is found in either case, across any border, and not far from it',
    async (needle) => {
      const bytes = new Uint8Array(SIZE).fill(101);
      for (const at of [0, 65_535, 2 ** 20 - 3, 2 ** 20 - 1, 2 ** 24 - 1, SIZE - needle.length]) {
        bytes.set(Buffer.from(needle), at);
        const sieve = new ByteFinder(sourceOf(bytes)).sieveFor(needle.toLowerCase(), 'absentee');
        const offsets = [at, Math.max(at - 65_000, 0), (at + 2 ** 19) % SIZE];
        const verdicts = await Promise.all(offsets.map((offset) => passes(sieve, offset)));
        expect([at, ...verdicts]).toEqual([at, true, true, false]);
        bytes.fill(101, at, at + needle.length);
      }
    },
  );
});
