const PROBE_BYTES = 4096;
/** Lines that may come first: a prompt, a title, a blank. */
const STRAY_LINES = 3;

/** A line of /proc/kallsyms or System.map. Groups: address, type, name, module. */
export const SYMBOL_LINE =
  /^[ \t]*([\da-fA-F]{16}|[\da-fA-F]{8})[ \t]+([A-Za-z?])[ \t]+(\S+)(?:[ \t]+\[(\S+)\])?[ \t]*$/gm;

export function probe(head: Uint8Array): boolean {
  const text = new TextDecoder().decode(head.subarray(0, PROBE_BYTES));
  const lines = text.split('\n').filter((line) => line.trim()).length;
  const symbols = text.match(SYMBOL_LINE)?.length ?? 0;
  // The last line may be cut.
  return symbols >= lines / 2 && symbols > 0 && lines - symbols <= STRAY_LINES + 1;
}
