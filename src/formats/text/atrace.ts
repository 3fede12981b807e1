import { bytesOf, Char, find } from './scan';

const MARKER = bytesOf('TRACE:');
/** `adb` and atrace may print their status first. */
const MAX_STATUS_BYTES = 4096;

export interface AtraceStart {
  /** Where the data starts. */
  offset: number;
  isCompressed: boolean;
  /** An old `adb shell` puts CR before every LF, even within compressed data. */
  addedReturns: number;
}

/** Finds the line `TRACE:` that atrace prints before the ftrace text. */
export function atraceStart(head: Uint8Array): AtraceStart | undefined {
  const marker = find(head, 0, Math.min(head.length, MAX_STATUS_BYTES), MARKER);
  if (marker < 0 || (marker > 0 && head[marker - 1] !== Char.Newline)) return undefined;
  let at = marker + MARKER.length;
  while (head[at] === Char.Return) at++;
  if (head[at] !== Char.Newline) return undefined;
  const isCompressed = head[at + 1] === 0x78 && ((head[at + 1] << 8) | head[at + 2]) % 31 === 0;
  return { offset: at + 1, isCompressed, addedReturns: at - marker - MARKER.length };
}
