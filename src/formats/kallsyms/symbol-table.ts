import { SYMBOL_LINE } from './probe';

/** No function or variable is this large, so an address further on belongs to something else. */
const MAX_OFFSET = 1n << 20n;
/** The last function of a module has no symbol after it to show where it ends. */
const MAX_LAST_OFFSET = 4096n;
/** These mark where a section ends, and name nothing after them. */
const END_MARKER = /^(_end|_e(init)?text|_edata|__(init|bss|brk|per_cpu)_(end|stop|limit))$/;

interface KernelSymbol {
  address: bigint;
  name: string;
  module: string | undefined;
  isCode: boolean;
}

/** Of several names for one address, the function's own has the fewest leading underscores. */
const underscores = (name: string) => name.search(/[^_]|$/);

export class SymbolTable {
  /** By address, one name for each. */
  private readonly symbols: KernelSymbol[];
  private readonly all: KernelSymbol[] = [];
  /** Lines that are not symbols. */
  readonly strayLines: number;

  constructor(text: string) {
    let matched = 0;
    for (const [, digits, type, name, module] of text.matchAll(SYMBOL_LINE)) {
      matched++;
      const address = BigInt(`0x${digits}`);
      // Absolute symbols are per-CPU offsets, and ARM's "$x" marks code, not a function.
      if (address === 0n || type === 'A' || type === 'a' || name.startsWith('$')) continue;
      this.all.push({ address, name, module, isCode: 'tTwW'.includes(type) });
    }
    this.strayLines = (text.match(/\S.*/g)?.length ?? 0) - matched;
    this.all.sort(
      (a, b) => Number(a.address - b.address) || underscores(a.name) - underscores(b.name),
    );
    this.symbols = this.all.filter(({ address }, i) => address !== this.all[i - 1]?.address);
  }

  get isEmpty(): boolean {
    return this.symbols.length === 0;
  }

  addressOf(name: string): bigint | undefined {
    return this.all.find((symbol) => symbol.name === name && !symbol.module)?.address;
  }

  /** As `vfs_read+0x2c`; at its very start, the name alone. */
  nameOf(address: bigint, { modules } = { modules: true }): string | undefined {
    const { symbols } = this;
    let low = 0;
    for (let high = symbols.length; low < high;) {
      const middle = (low + high) >>> 1;
      if (symbols[middle].address <= address) low = middle + 1;
      else high = middle;
    }
    if (low === 0) return undefined;
    const { name, module, isCode, address: start } = symbols[low - 1];
    const offset = address - start;
    const isLast =
      module !== undefined && isCode && !(symbols[low]?.module === module && symbols[low].isCode);
    if (offset >= (isLast ? MAX_LAST_OFFSET : MAX_OFFSET)) return undefined;
    if (END_MARKER.test(name) || (module && !modules)) return undefined;
    return offset === 0n ? name : `${name}+0x${offset.toString(16)}`;
  }
}
