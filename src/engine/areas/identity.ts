import type { TraceSource } from '../../base/trace-source';
import { inputsOf, type NamedBlob } from '../blob-host';
import { identityOf } from '../identity';

export const identify = (files: NamedBlob[], wanted?: TraceSource) =>
  identityOf(inputsOf(files), wanted);
