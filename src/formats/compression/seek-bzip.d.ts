declare module '@openpgp/seek-bzip' {
  export function decodeBlock(
    input: { read(header: Uint8Array): number; seek(offset: number): void; readByte(): number },
    bit: number,
    output: { writeByte(byte: number): void },
  ): void;
}
