/** What a ring buffer's `per_cpu/cpuN/stats` said when the recording ended. */
export interface CpuStats {
  /** Old events that newer ones replaced. */
  overrun: number;
  /** New events that were refused, because the buffer was full and `overwrite` was off. */
  dropped: number;
  hasEvents: boolean;
}

/** By the buffer's name, which is empty for the top one, and then by CPU. */
export function parseCpuStats(texts: readonly string[]): Map<string, Map<number, CpuStats>> {
  let buffer = new Map<number, CpuStats>();
  const buffers = new Map([['', buffer]]);
  for (const part of texts.join('\n').split(/^(?=CPU: |Buffer: )/m)) {
    const [, heading, name] = /^(CPU|Buffer): (.+)/.exec(part) ?? [];
    const count = (label: string) =>
      Number(RegExp(`^${label}: (\\d{1,15})`, 'm').exec(part)?.[1] ?? 0);
    if (heading === 'Buffer') buffers.set(name, (buffer = new Map<number, CpuStats>()));
    else if (heading === 'CPU') {
      const hasEvents = count('entries') + count('read events') > 0;
      buffer.set(Number(name), {
        overrun: count('overrun'),
        dropped: count('dropped events'),
        hasEvents,
      });
    }
  }
  return buffers;
}
