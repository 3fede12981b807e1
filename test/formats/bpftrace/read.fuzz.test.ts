import { expect, test } from 'vitest';
import { fuzz } from '../../support/fuzz';
import { readContent } from '../../support/read';
import { fieldsOf, summaryOf } from '../text/support';
import { OWNERS } from './sample';

test('damaged output opens or is refused', async () => {
  const open = async (text) => {
    const trace = await readContent(text, { chunkBytes: 13 });
    for (const row of trace.order) fieldsOf(trace, row);
    summaryOf(trace);
  };
  expect(await fuzz([OWNERS], open)).toEqual([]);
});
