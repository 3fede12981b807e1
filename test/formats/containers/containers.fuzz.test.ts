import fs from 'node:fs';
import { gzipSync } from 'node:zlib';
import { packTar } from 'modern-tar';
import { expect, test } from 'vitest';
import { readFiles } from '../../support/events';
import { fuzz } from '../../support/fuzz';
import { fixturePath } from '../../support/read';

test('a damaged container opens or is refused', async () => {
  const body = fs.readFileSync(fixturePath('cases/ftrace-crlf/input.txt'));
  const tar = await packTar(
    ['a', 'b'.repeat(200)].map((name) => ({ header: { name, size: body.length }, body })),
  );
  const written = fs
    .readdirSync(fixturePath('containers'))
    .map((name) => fs.readFileSync(fixturePath(`containers/${name}`)));
  const samples = [tar, Buffer.concat([gzipSync(body), gzipSync(body)]), ...written];
  expect(await fuzz(samples, (packed) => readFiles({ packed }))).toEqual([]);
});
