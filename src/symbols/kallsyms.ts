import { addressOfHalves } from '../trace/stacks';
import { KERNEL_MARK, symbolListOf, type ListedSymbol, type SymbolFile } from './symbol-list';

/** A line of /proc/kallsyms or System.map. Groups: the address's halves, type, name, module. */
const SYMBOL_LINE =
  /^[ \t]*([\da-fA-F]{8})?([\da-fA-F]{8})[ \t]+([A-Za-z?])[ \t]+(\S+)(?:[ \t]+\[(\S+)\])?[ \t]*$/gm;
/** Lines that may come first: a prompt, a title, a blank. */
const STRAY_LINES = 3;
/** No function or variable is this large, so an address further on belongs to something else. */
const MAX_SYMBOL_BYTES = 1 << 20;
/** The last function of a module has no symbol after it to show where it ends. */
const MAX_LAST_BYTES = 4096;
/** These mark where a section ends, and name nothing after them. */
const END_MARKER = /^(_end|_e(init)?text|_edata|__(init|bss|brk|per_cpu)_(end|stop|limit))$/;

export function isKallsyms(head: string): boolean {
  const lines = head.split('\n').filter((line) => line.trim()).length;
  const symbols = head.match(SYMBOL_LINE)?.length ?? 0;
  // The last line may be cut.
  return symbols >= lines / 2 && symbols > 0 && lines - symbols <= STRAY_LINES + 1;
}

type KernelSymbol = ListedSymbol & { isCode: boolean };

function moduleSymbols(symbols: KernelSymbol[]) {
  symbols.sort((a, b) => a.start - b.start);
  for (const [at, symbol] of symbols.entries())
    if (symbol.isCode && !symbols[at + 1]?.isCode) symbol.end = symbol.start + MAX_LAST_BYTES;
  return symbolListOf(symbols);
}

/** As in perf, the last name of an address wins. Symbols that kptr_restrict has zeroed are left out. */
export function readKallsyms(text: string): SymbolFile {
  const marks: SymbolFile['marks'] = {};
  const byModule = new Map<string, KernelSymbol[]>([['', []]]);
  for (const [, high = '0', low, type, name, module = ''] of text.matchAll(SYMBOL_LINE)) {
    const start = addressOfHalves(parseInt(high, 16), parseInt(low, 16));
    // Absolute symbols are per-CPU offsets, and ARM's "$x" marks code, not a function.
    if (start === 0 || type === 'A' || type === 'a' || name.startsWith('$')) continue;
    if (!module && KERNEL_MARK.test(name)) marks[name] = start;
    const isCode = 'tTwW'.includes(type);
    if (module && isCode) marks[`[${module}]`] = Math.min(marks[`[${module}]`] ?? start, start);
    if (!byModule.has(module)) byModule.set(module, []);
    const end = END_MARKER.test(name) ? start : start + MAX_SYMBOL_BYTES;
    byModule.get(module)!.push({ start, end, name, isCode });
  }
  const [[, core], ...modules] = byModule;
  return {
    symbols: symbolListOf(core),
    segments: [],
    marks,
    modules: modules.map(([name, symbols]) => [name, moduleSymbols(symbols)]),
  };
}
