import fs from 'node:fs';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { unpackAll } from '../../../src/formats/containers/unpack';
import { filesOf, memoryHost } from '../../support/events';
import { fixturePath } from '../../support/read';

/** What the `lines*` fixtures hold. bzip2, lz4, xz and zstd packed them, in blocks of about 100 KB or less. */
const LINES = Array.from({ length: 4000 }, (_, line) => `${line} ${'and so on '.repeat(7)}\n`);
const TEXT = LINES.join('');
const fixture = (name) => fs.readFileSync(fixturePath(`containers/${name}`));
const members = [0, 1000, 2000, 3000].map((at) => gzipSync(LINES.slice(at, at + 1000).join('')));
const PACKED = {
  bzip2: fixture('lines.bz2'),
  'lz4 with block sums': fixture('lines-block-sums.lz4'),
  'lz4 with linked blocks': fixture('lines-linked.lz4'),
  'legacy lz4': fixture('lines-legacy.lz4'),
  xz: fixture('lines.xz'),
  'xz with SHA-256': fixture('lines-sha256.xz'),
  zstd: fixture('lines.zst'),
  gzip: Buffer.concat(members),
};

async function unpack(packed) {
  const { files, ...rest } = await unpackAll(filesOf({ packed }), memoryHost, () => {});
  const parts = files
    .flatMap(({ source, afterDamage = [] }) => [source, ...afterDamage])
    .map((source) => Buffer.from(source.read(0, source.size)).toString());
  return { parts, ...rest };
}

const flipped = (bytes, at) => Buffer.from(bytes).fill(bytes[at] ^ 0x10, at, at + 1);
const SOUND = { cut: [], damage: [], refusals: [] };

describe.each(Object.entries(PACKED))('%s', (name, packed) => {
  test('unpacks joined streams, with padding after them', async () => {
    const { parts, ...rest } = await unpack(Buffer.concat([packed, packed, Buffer.alloc(512)]));
    expect(rest).toEqual(SOUND);
    expect(parts.join('|') === TEXT + TEXT).toBe(true);
  });

  test('yields only true bytes before a cut', async () => {
    for (let end = Math.floor(0.7 * packed.length), step = 0; step < 6; step++) {
      const { parts, ...rest } = await unpack(packed.subarray(0, end + step));
      expect(rest).toEqual({ ...SOUND, cut: ['packed'] });
      expect(parts[0].length / TEXT.length).toBeGreaterThan(0.3);
      expect(TEXT.startsWith(parts[0])).toBe(true);
    }
  });

  test.skipIf(name === 'legacy lz4')('goes on at the stream after a damaged one', async () => {
    const { parts, damage } = await unpack(Buffer.concat([flipped(packed, 300), packed]));
    expect(damage).toEqual([expect.stringMatching(/In packed the \w+ data is damaged/)]);
    expect(parts.at(-1).endsWith(TEXT.slice(LINES[0].length))).toBe(true);
    expect(parts.every((part) => (TEXT + TEXT).includes(part))).toBe(true);
  });
});

test.each(['bzip2', 'lz4 with block sums', 'xz', 'xz with SHA-256', 'gzip'])(
  'damage in %s costs one block, and leaves only whole lines',
  async (name) => {
    const packed = PACKED[name];
    const { parts, cut } = await unpack(flipped(packed, Math.floor(0.45 * packed.length)));
    expect({ cut, parts: parts.length }).toEqual({ cut: [], parts: 2 });
    expect(TEXT.startsWith(parts[0]) && parts[0].endsWith('\n')).toBe(true);
    expect(TEXT.endsWith(`\n${parts[1]}`)).toBe(true);
    expect(parts.join('').length / TEXT.length).toBeGreaterThan(0.66);
  },
);

test("xz's SHA-256 is verified", async () => {
  const packed = PACKED['xz with SHA-256'];
  const indexStart = packed.length - 12 - 4 * (packed.readUInt32LE(packed.length - 8) + 1);
  const { parts } = await unpack(flipped(packed, indexStart - 1));
  expect(parts.map(({ length }) => length)).toEqual([TEXT.lastIndexOf('\n', 240_000 - 1) + 1, 0]);
});

test('a damaged entry of a zip costs only itself', async () => {
  const { parts, refusals } = await unpack(
    flipped(zipSync({ a: Buffer.from(TEXT), b: Buffer.from('b') }), 500),
  );
  expect(parts).toEqual(['b']);
  expect(refusals).toEqual([expect.stringContaining('packed/a. The zip data is damaged')]);
});

test('binary data ends at the damage', async () => {
  const [first, second] = [1, 2].map((byte) => gzipSync(Buffer.alloc(100, byte), { level: 0 }));
  const { parts, damage } = await unpack(Buffer.concat([first, flipped(second, 50), first]));
  expect(parts).toEqual(['\x01'.repeat(100)]);
  expect(damage).toEqual([expect.stringContaining('as if it were cut short')]);
});

test('a bzip2 bomb is refused', async () => {
  const { refusals } = await unpack(fixture('../bombs/zeros.bz2'));
  expect(refusals).toEqual([expect.stringContaining('more than 500 times')]);
});
