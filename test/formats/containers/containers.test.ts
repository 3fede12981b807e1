import fs from 'node:fs';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { packTar } from 'modern-tar';
import { describe, expect, onTestFinished, test } from 'vitest';
import { MAX_ENTRIES, MAX_NESTING, unpackAll } from '../../../src/formats/containers/unpack';
import { eventsOf, filesOf, memoryHost, noticesOf, readFiles } from '../../support/events';
import { fixturePath } from '../../support/read';

const fixture = (name) => fs.readFileSync(fixturePath(name));
const text = fixture('cases/ftrace-crlf/input.txt');
const expected = eventsOf(await readFiles({ text }));
const tarOf = (files) =>
  packTar(
    Object.entries(files).map(([name, body]) => ({ header: { name, size: body.length }, body })),
  );
const gzipTimes = (times) => Array.from({ length: times }).reduce((bytes) => gzipSync(bytes), text);

describe('opens a trace inside', () => {
  test.each([
    'trace.zst',
    'plain.zip',
    'stored.zip',
    'zip64.zip',
    'streamed.zip',
    'streamed64.zip',
    'gnu.tar.xz',
    'pax.tar.xz',
  ])('%s, written by the usual tool', async (name) => {
    const trace = await readFiles({ nameless: fixture(`containers/${name}`) });
    expect(eventsOf(trace)).toEqual(expected);
    expect(trace.notices).toEqual([]);
  });

  test.each([
    [
      'joined gzip members',
      async () => Buffer.concat([gzipSync(text.subarray(0, 500)), gzipSync(text.subarray(500))]),
    ],
    ['padded gzip', async () => Buffer.concat([gzipSync(text), Buffer.alloc(512)])],
    [
      'nested archives',
      async () => zipSync({ a: gzipSync(await tarOf({ b: fixture('containers/trace.zst') })) }),
    ],
    [
      'an archive from macOS',
      async () => zipSync({ 'a/t': text, 'a/._t': text, '__MACOSX/t': text, '.DS_Store': text }),
    ],
    ['the deepest nesting allowed', async () => gzipTimes(MAX_NESTING)],
  ])('%s', async (_, pack) => {
    const trace = await readFiles({ packed: await pack() });
    expect(eventsOf(trace)).toEqual(expected);
    expect(trace.notices).toEqual([]);
  });
});

test('reads a tar where streams cannot be iterated, as in Safari', async () => {
  const packed = await tarOf({ text });
  const { prototype } = ReadableStream;
  const iterate = prototype[Symbol.asyncIterator];
  prototype[Symbol.asyncIterator] = undefined;
  onTestFinished(() => void (prototype[Symbol.asyncIterator] = iterate));
  expect(eventsOf(await readFiles({ packed }))).toEqual(expected);
});

describe('a container that is cut short', () => {
  const long = Buffer.from(Array.from({ length: 60_000 }, (_, line) => `${line ** 2}\n`).join(''));

  test.each([
    ['gzip', async () => gzipSync(long)],
    ['tar', () => tarOf({ long })],
    ['tar.gz', async () => gzipSync(await tarOf({ long }))],
    ['zip', async () => zipSync({ long })],
  ])('yields all that comes before the cut: %s', async (_, pack) => {
    const packed = await pack();
    const half = filesOf({ half: packed.subarray(0, packed.length / 2) });
    const { files, cut } = await unpackAll(half, memoryHost, () => {});
    const bytes = files[0].source.read(0, files[0].source.size);
    expect(cut).toEqual(['half']);
    expect(bytes.length / long.length).toBeGreaterThan(0.48);
    expect(long.subarray(0, bytes.length).equals(bytes)).toBe(true);
  });

  test.each(['gnu.tar.xz', 'streamed.zip', 'trace.zst'])(
    'opens with a notice: %s',
    async (name) => {
      const whole = fixture(`containers/${name}`);
      const end = name.endsWith('zip') ? whole.indexOf('PK\x07\x08') : -2;
      const trace = await readFiles({ [name]: whole.subarray(0, end) });
      expect(eventsOf(trace)).toEqual(expected);
      expect(noticesOf(trace, 'truncated')).toEqual([expect.stringContaining(name)]);
    },
  );

  test('is named as the cause if nothing opens', async () => {
    await expect(readFiles({ 'a.gz': gzipSync(text).subarray(0, 12) })).rejects.toThrow(
      'a.gz is cut short',
    );
  });
});

describe('refuses', () => {
  const flipped = (bytes) => bytes.map((byte, at) => (at === 200 ? byte ^ 1 : byte));
  const zeros = gzipSync(Buffer.alloc(1 << 22));

  test.each([
    ['a wrong gzip sum', () => flipped(gzipSync(text, { level: 0 })), /gzip data is damaged/],
    [
      'a wrong zip sum',
      () => flipped(fixture('containers/stored.zip')),
      /trace.txt. The zip data is damaged/,
    ],
    ['damaged xz', () => flipped(fixture('containers/gnu.tar.xz')), /xz data is damaged/],
    ['damaged zstd', () => flipped(fixture('containers/trace.zst')), /zstd data is damaged/],
    ['encryption', () => fixture('containers/encrypted.zip'), /encrypted.*unzip/],
    ['deep nesting', () => gzipTimes(MAX_NESTING + 1), /more than 6 archives/],
    ['a bomb', () => gzipSync(Buffer.concat(Array(1000).fill(zeros))), /more than 500 times/],
    [
      'too many entries',
      () => {
        const one = Buffer.from(zipSync({ a: new Uint8Array(0) }, { level: 0 }));
        return Buffer.concat(
          Array(MAX_ENTRIES + 1).fill(one.subarray(0, one.indexOf('PK\x01\x02'))),
        );
      },
      /more than 20,000 files/,
    ],
  ])('%s', async (_, pack, message) => {
    await expect(readFiles({ packed: pack() })).rejects.toThrow(message);
  });
});

test('reports progress in unpacking, then in reading', async () => {
  const phases = new Set();
  await readFiles({ packed: gzipSync(text) }, { onProgress: ({ phase }) => phases.add(phase) });
  expect([...phases]).toEqual(['unpacking', 'reading']);
});
