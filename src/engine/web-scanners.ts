import ScanWorker from './scan-worker?worker';
import { scannersOn } from './scanners';

/** The browser needs about a core to hand a file's bytes over. */
export const startWebScanners = () =>
  scannersOn(navigator.hardwareConcurrency - 1, () => {
    const worker = new ScanWorker();
    const failure = new Promise((resolve) =>
      worker.addEventListener('error', (event) => resolve(event.preventDefault())),
    );
    return { endpoint: worker, failure, end: () => worker.terminate() };
  });
