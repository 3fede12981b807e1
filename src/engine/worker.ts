import { expose } from 'comlink';
import { call } from './areas';

expose(call);
