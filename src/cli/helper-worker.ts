import { parentPort } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { helperThread } from '../engine/helper-thread';
import { sourceOfDescriptor } from './node-host';

const run = helperThread((handle) => sourceOfDescriptor(...(handle as [number, number])));
expose(run, nodeEndpoint(parentPort!));
