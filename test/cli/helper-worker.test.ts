import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { expect, onTestFinished, test } from 'vitest';
import { helpersOn } from '../../src/engine/helpers';
import { ftraceLine, SWITCH } from '../formats/text/support';
import { zstdFrame } from '../formats/tracepoint/build';
import { scratchFolder } from '../support/command';

function builtHelper() {
  const worker = new Worker('./dist/cli/helper-worker.js');
  const thread = { endpoint: nodeEndpoint(worker), failure: once(worker, 'exit') };
  const helper = helpersOn(2, () => ({ ...thread, end: () => void worker.terminate() })).start();
  onTestFinished(() => helper.end());
  return helper;
}

// A reader does the work of a helper that fails, so no other test would notice.
test('the built helper scans a part of a file that this thread has open', async () => {
  const file = path.join(scratchFolder(onTestFinished), 'trace.txt');
  const text = ['81.000001', '81.000002', '81.000004']
    .map((time) => ftraceLine(`sched_switch: ${SWITCH}`, time))
    .join('');
  fs.writeFileSync(file, text);
  const { value } = await builtHelper().ask('scan', {
    handle: [fs.openSync(file, 'r'), text.length],
    layout: { dialect: 'ftrace', firstEvent: 0 },
    from: 0,
    to: text.length,
  });
  expect(value.typeNames).toEqual(['sched_switch']);
  expect([...value.times].filter(Number.isFinite)).toEqual([1000, 3000]);
});

test('the built helper unpacks blocks, and one that has ended refuses', async () => {
  const helper = builtHelper();
  const blocks = [{ data: zstdFrame(Buffer.from('pages')), fullBytes: 5 }, undefined];
  const job = { algorithm: 'zstd', blocks, pageBytes: 2 };
  const { value } = await helper.ask('unpack', job);
  expect([Buffer.from(value.bytes).toString('latin1'), value.damagedBlocks]).toEqual([
    'pages\xff\xff',
    1,
  ]);
  helper.end();
  await expect(helper.ask('unpack', job)).rejects.toThrow('The helper stopped.');
});
