import fs from 'node:fs';
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { expect, onTestFinished, test } from 'vitest';
import { ftraceLine, SWITCH } from '../formats/text/support';
import { scratchFolder } from '../support/command';

// A reader does the work of a scanner that fails, so no other test would notice.
test('the built scanner reads a part of a file that this thread has open', async () => {
  const file = path.join(scratchFolder(onTestFinished), 'trace.txt');
  const text = ['81.000001', '81.000002', '81.000004']
    .map((time) => ftraceLine(`sched_switch: ${SWITCH}`, time))
    .join('');
  fs.writeFileSync(file, text);
  const worker = new Worker('./dist/cli/scan-worker.js');
  onTestFinished(async () => {
    await worker.terminate();
  });
  const scan = wrap<(...given: unknown[]) => { times: Float64Array; typeNames: string[] }>(
    nodeEndpoint(worker),
  );
  const { times, typeNames } = await scan(
    [fs.openSync(file, 'r'), text.length],
    { dialect: 'ftrace', firstEvent: 0 },
    { from: 0, to: text.length },
  );
  expect(typeNames).toEqual(['sched_switch']);
  expect([...times].filter(Number.isFinite)).toEqual([1000, 3000]);
});
