import { once } from '../../../base/once';
import { PAGES } from './layout';
import code from './lines.as.ts?wasm';

/** See `lines.as.ts` and `pieces.as.ts`. */
interface Exports {
  scan: (at: number, limit: number) => number;
  learn: (
    tag: number,
    start: number,
    end: number,
    first: number,
    count: number,
    nextTag: number,
  ) => void;
  forget: () => void;
}

/** One for each thread, since a WebAssembly memory reserves gigabytes of addresses. */
export const recogniser = once(() => {
  const memory = new WebAssembly.Memory({ initial: PAGES });
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(code), { env: { memory } });
  return {
    ...(exports as unknown as Exports),
    bytes: new Uint8Array(memory.buffer),
    view: new DataView(memory.buffer),
    /** Whose pieces and text it holds. */
    user: Symbol(),
  };
});
