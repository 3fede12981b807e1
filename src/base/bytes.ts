/** End to end: in `memory` if they fit there, and otherwise in a new buffer. */
export function joined<Memory extends ArrayBufferLike = ArrayBuffer>(
  pieces: readonly Uint8Array[],
  memory?: Memory,
): Uint8Array<Memory | ArrayBuffer> {
  const size = pieces.reduce((sum, { length }) => sum + length, 0);
  const whole =
    memory && size <= memory.byteLength ? new Uint8Array(memory, 0, size) : new Uint8Array(size);
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}
