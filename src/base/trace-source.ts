/** How a link names its recording. */
export type TraceSource =
  | { type: 'sample'; name: string }
  | { type: 'text'; name: string; text: string }
  | { type: 'file'; name: string; size: number; fingerprint: string; hash?: string };

/** A file may have been renamed on its way. The first links have no `hash`. */
export function isSameSource(one?: TraceSource, other?: TraceSource): boolean {
  if (one?.type === 'sample') return other?.type === 'sample' && one.name === other.name;
  if (one?.type === 'text') return other?.type === 'text' && one.text === other.text;
  if (!one || other?.type !== 'file') return false;
  const hashesAgree = !one.hash || !other.hash || one.hash === other.hash;
  return one.size === other.size && one.fingerprint === other.fingerprint && hashesAgree;
}
