import { once } from 'node:events';
import os from 'node:os';
import { Worker } from 'node:worker_threads';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { scannersOn, type Thread } from '../engine/scanners';

/** Each is an entry of the build. */
export function startThread(name: 'scan-worker' | 'side-worker'): Thread {
  const worker = new Worker(new URL(/* @vite-ignore */ `../${name}.js`, import.meta.url));
  return {
    endpoint: nodeEndpoint(worker),
    failure: once(worker, 'exit'),
    end: () => void worker.terminate(),
  };
}

export const startNodeScanners = scannersOn(os.availableParallelism(), () =>
  startThread('scan-worker'),
);
