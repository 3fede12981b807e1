import ScanWorker from './scan-worker?worker';
import { scannersOn } from './scanners';

export const startWebScanners = () =>
  scannersOn(navigator.hardwareConcurrency, () => {
    const worker = new ScanWorker();
    const failure = new Promise((resolve) =>
      worker.addEventListener('error', (event) => resolve(event.preventDefault())),
    );
    return { endpoint: worker, failure, end: () => worker.terminate() };
  });
