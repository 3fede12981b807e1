import type { TraceSource } from '../../../base/trace-source';

/** What the sender of a link should know. */
export function sharingNote(source?: TraceSource): string {
  if (source?.type === 'text') return 'It holds the whole trace.';
  return source?.type === 'file'
    ? `Send ${source.name} too: the link holds only your place in it.`
    : '';
}
