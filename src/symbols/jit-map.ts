import { symbolListOf, type ListedSymbol, type SymbolFile } from './symbol-list';

/** A line of `/tmp/perf-PID.map`: address, size, and a name that may hold spaces. */
const MAP_LINE = /^[ \t]*(?:0x)?([\da-f]{1,16})[ \t]+(?:0x)?([\da-f]{1,8})[ \t]+(\S.*)$/gim;

/** Only its name tells which process a map is for. */
export function pidOfJitMap(fileName: string): number | undefined {
  const pid = /(?:^|\/)perf-(\d{1,9})\.map(?:\.\w+)?$/i.exec(fileName)?.[1];
  return pid === undefined ? undefined : Number(pid);
}

/** A runtime only appends, and gives no times. Where it used an address again, the last line wins. */
export function readJitMap(text: string): SymbolFile {
  const lines = Array.from(text.matchAll(MAP_LINE), ([, address, size, name], line) => {
    const start = parseInt(address, 16);
    return { start, end: start + parseInt(size, 16), name: name.trimEnd(), line };
  });
  const kept: (ListedSymbol & { line: number })[] = [];
  for (const symbol of lines
    .filter(({ start, end }) => end > start)
    .sort((a, b) => a.start - b.start)) {
    const before = kept.at(-1);
    if (!before || before.end <= symbol.start) kept.push(symbol);
    else if (symbol.line > before.line) kept[kept.length - 1] = symbol;
  }
  return { symbols: symbolListOf(kept), segments: [], marks: {}, modules: [] };
}
