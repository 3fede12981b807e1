import fs from 'node:fs';
import { expect, it } from 'vitest';
import { openFile } from '../../src/cli/input-files';
import { BlobStream } from '../../src/engine/blob-stream';
import { ReadAhead } from '../../src/formats/read-ahead';
import { samplePath } from '../support/read';

const path = samplePath('race-5.10.trace.dat.xz');
const blobSource = () => {
  const stream = new BlobStream(new Blob([fs.readFileSync(path)]));
  return { fetch: (...request) => stream.fetch(...request) };
};

it.each([
  ['a descriptor', () => openFile(path).source],
  ['a blob', blobSource],
])('serves the bytes of %s across blocks and leaps', async (_, open) => {
  const whole = fs.readFileSync(path);
  const blocks = { start: 5, end: whole.length - 7, size: 1 << 14 };
  const ahead = new ReadAhead(open(), blocks);
  for (let offset = 5, turn = 0; offset < blocks.end; offset += ++turn % 20 ? 3001 : 70_001) {
    const wanted = Math.min(1500, blocks.end - offset);
    const bytes = await ahead.from(offset, wanted);
    expect(bytes.length).toBeGreaterThanOrEqual(wanted);
    expect(offset + bytes.length).toBeLessThanOrEqual(blocks.end);
    expect(whole.subarray(offset, offset + bytes.length).equals(bytes)).toBe(true);
  }
});
