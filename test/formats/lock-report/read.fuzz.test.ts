import fs from 'node:fs';
import { expect, test } from 'vitest';
import { summaryOfFiles } from '../../support/events';
import { fuzz } from '../../support/fuzz';
import { fixturePath } from '../../support/read';

test('a damaged table opens or is refused', async () => {
  const table = fs.readFileSync(
    fixturePath('recorded/perf612-lock-6.12/lock-contention-addr.txt'),
    'utf8',
  );
  expect(await fuzz([table], (content) => summaryOfFiles({ table: content }))).toEqual([]);
});
