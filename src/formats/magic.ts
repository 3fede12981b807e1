/** Whether the bytes at `offset` are `magic`, written one character for each byte. */
export function hasMagic(bytes: Uint8Array, magic: string, offset = 0): boolean {
  for (let at = 0; at < magic.length; at++) {
    if (bytes[offset + at] !== magic.charCodeAt(at)) return false;
  }
  return true;
}

export const viewOf = (bytes: Uint8Array) =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
