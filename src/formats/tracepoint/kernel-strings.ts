import type { ByteSource } from '../../trace/byte-source';
import { wholeText } from './cursor';

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', '"': '"' };

/** The `printk_formats` table: constant strings that events refer to by their address. */
export class KernelStrings {
  private table: Map<bigint, string> | undefined;

  constructor(private readonly source: ByteSource) {}

  get(address: bigint): string | undefined {
    this.table ??= new Map(
      Array.from(wholeText(this.source).matchAll(/^(0x[\da-f]{1,16}) : "(.*)"$/gm), (match) => [
        BigInt(match[1]),
        match[2].replace(/\\([nt"])/g, (_, letter: string) => ESCAPES[letter]),
      ]),
    );
    return this.table.get(address);
  }
}
