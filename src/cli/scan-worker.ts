import { parentPort } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { scanningThread } from '../formats/text/line-scanner';
import { sourceOfDescriptor } from './node-host';

const scan = scanningThread((handle) => sourceOfDescriptor(...(handle as [number, number])));
expose(scan, nodeEndpoint(parentPort!));
