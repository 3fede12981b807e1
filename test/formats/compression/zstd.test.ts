import fs from 'node:fs';
import { decompress } from 'fzstd';
import { expect, test } from 'vitest';
import { unzstd } from '../../../src/formats/compression/zstd';
import { fixturePath } from '../../support/read';

async function unpacked(pieces) {
  const out = [];
  await unzstd(pieces, (bytes) => out.push(bytes));
  return Buffer.concat(out);
}

test('agrees with another decoder, on joined frames cut into single bytes', async () => {
  const frame = fs.readFileSync(fixturePath('containers/trace.zst'));
  const joined = Buffer.concat([frame, frame]);
  const pieces = Array.from(joined, (byte) => Uint8Array.of(byte));
  expect(await unpacked(pieces)).toEqual(Buffer.from(decompress(joined)));
});

test('yields the whole tail of a frame that was never closed', async () => {
  // Each block repeats one byte 100,000 times, and none is marked as the last.
  const block = (byte) => [0x02, 0x35, 0x0c, byte];
  const frame = Uint8Array.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x58, ...[1, 2, 3].flatMap(block)]);
  const expected = Buffer.concat([1, 2, 3].map((byte) => Buffer.alloc(100_000, byte)));
  expect((await unpacked([frame])).equals(expected)).toBe(true);
});

test('says how to unpack a frame with a huge window', async () => {
  const frame = Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd, 0, 0xa0, 0, 0, 0);
  await expect(unpacked([frame])).rejects.toThrow('zstd -d --long=31');
});
