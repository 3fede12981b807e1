import { wrap, type Endpoint } from 'comlink';
import type { StartScanners } from '../formats/format';
import type { scanningThread } from '../formats/text/line-scanner';

export interface Thread {
  endpoint: Endpoint;
  /** Settles if it does not start, or dies. */
  failure: Promise<unknown>;
  end: () => void;
}

/** One scanner for each core but the reader's. The threads expose `scanningThread`. */
export const scannersOn =
  (cores: number, start: () => Thread): StartScanners =>
  ({ handle }, most) =>
    Array.from({ length: handle ? Math.min(cores - 1, most) : 0 }, () => {
      const { endpoint, failure, end } = start();
      const scan = wrap<ReturnType<typeof scanningThread>>(endpoint);
      const failed = failure.then(() => Promise.reject(new Error('The scanner stopped.')));
      return { scan: (layout, part) => Promise.race([scan(handle, layout, part), failed]), end };
    });
