import { shallow } from 'zustand/shallow';
import type { TraceSource } from '../../../scenario/trace';

/** A file may have been renamed on its way. */
export function isSameSource(one?: TraceSource, other?: TraceSource): boolean {
  if (!one || !other) return false;
  return one.type === 'sample'
    ? shallow(one, other)
    : shallow({ ...one, name: '' }, { ...other, name: '' });
}

/** What the sender of a link should know. */
export function sharingNote(source?: TraceSource): string {
  if (source?.type === 'text') return 'It holds the whole trace.';
  return source?.type === 'file'
    ? `Send ${source.name} too: the link holds only your place in it.`
    : '';
}
