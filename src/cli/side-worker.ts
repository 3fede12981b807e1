import { parentPort } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { loadSide, type SideFlags } from './load-side';

let side: Awaited<ReturnType<typeof loadSide>>;

const sideThread = {
  load: async (path: string, flags: SideFlags) => void (side = await loadSide(path, flags)),
  ask: (...question: unknown[]) =>
    (side.ask as (...given: unknown[]) => Promise<unknown>)(...question),
  notices: () => side.notices(),
};
export type SideThread = typeof sideThread;

expose(sideThread, nodeEndpoint(parentPort!));
