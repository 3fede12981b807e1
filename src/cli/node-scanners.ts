import { once } from 'node:events';
import os from 'node:os';
import { Worker } from 'node:worker_threads';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { scannersOn } from '../engine/scanners';

export const startNodeScanners = scannersOn(os.availableParallelism(), () => {
  const worker = new Worker(new URL(/* @vite-ignore */ '../scan-worker.js', import.meta.url));
  return {
    endpoint: nodeEndpoint(worker),
    failure: once(worker, 'exit'),
    end: () => void worker.terminate(),
  };
});
