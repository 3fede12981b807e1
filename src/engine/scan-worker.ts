import { expose } from 'comlink';
import { scanningThread } from '../formats/text/line-scanner';
import { sourceOfBlob } from './blob-host';

expose(scanningThread((handle) => sourceOfBlob(handle as Blob)));
