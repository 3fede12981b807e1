import { viewOf } from '../magic';

const POLYNOMIAL = 0xedb88320;
const LANES = 8;

/** Eight tables, to take eight bytes a step. */
const table = new Int32Array(256 * LANES);
for (let byte = 0; byte < 256; byte++) {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? POLYNOMIAL ^ (crc >>> 1) : crc >>> 1;
  table[byte] = crc;
}
for (let at = 256; at < table.length; at++) {
  table[at] = (table[at - 256] >>> 8) ^ table[table[at - 256] & 0xff];
}

/** fflate checks no sums, and damaged deflate data often unpacks to plausible wrong bytes. */
export function crc32(bytes: Uint8Array, previous = 0): number {
  const view = viewOf(bytes);
  let crc = ~previous;
  let at = 0;
  for (; at + LANES <= bytes.length; at += LANES) {
    const low = view.getInt32(at, true) ^ crc;
    const high = view.getInt32(at + 4, true);
    crc =
      table[0x700 | (low & 0xff)] ^
      table[0x600 | ((low >>> 8) & 0xff)] ^
      table[0x500 | ((low >>> 16) & 0xff)] ^
      table[0x400 | (low >>> 24)] ^
      table[0x300 | (high & 0xff)] ^
      table[0x200 | ((high >>> 8) & 0xff)] ^
      table[0x100 | ((high >>> 16) & 0xff)] ^
      table[high >>> 24];
  }
  for (; at < bytes.length; at++) crc = table[(crc ^ bytes[at]) & 0xff] ^ (crc >>> 8);
  return ~crc >>> 0;
}
