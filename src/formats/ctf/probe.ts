import { hasMagic } from '../magic';

export const PACKETIZED_LITTLE = '\x57\x1d\xd1\x75';
export const PACKETIZED_BIG = '\x75\xd1\x1d\x57';
/** Each JSON fragment of CTF 2 follows a record separator. */
export const FRAGMENT_START = '\x1e';
const PLAIN = /^\s*\/\* CTF 1\.\d/;

/** Claims `metadata`. The streams arrive beside it. */
export function probe(head: Uint8Array): boolean {
  if (hasMagic(head, PACKETIZED_LITTLE) || hasMagic(head, PACKETIZED_BIG)) return true;
  const text = new TextDecoder().decode(head.subarray(0, 4096));
  const isJson = text.trimStart().startsWith(FRAGMENT_START);
  return isJson ? text.includes('"preamble"') : PLAIN.test(text);
}
