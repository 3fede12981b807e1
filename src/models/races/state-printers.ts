import { encodingOfKernel, isBefore, type KernelVersion } from '../../trace/prev-state';

export interface Print {
  tool: string;
  version: string;
  text: string;
}

/** What sched_switch's `print fmt` says: a letter for each bit, and the bit that adds a plus. */
function formatOf(kernel: KernelVersion): { letters: string; preempted: number } {
  const encoding = encodingOfKernel(kernel);
  // Whatever they stored, these kernels printed it as a mask.
  if (encoding.kind !== 'bits') {
    return { letters: 'SDTtXZPI', preempted: encoding.kind === 'index' ? 4096 : 256 };
  }
  const { letters, preempted } = encoding.format;
  if (isBefore(kernel, 3, 9)) return { letters: 'SDTtZXxW', preempted };
  return { letters: letters.map(([, letter]) => letter).join(''), preempted };
}

function allBits(value: number, letters: string): string {
  return (
    Array.from(letters)
      .filter((_, bit) => value & (1 << bit))
      .join('|') || 'R'
  );
}

function lowestBit(value: number, letters: string, beyond: string): string {
  return value === 0 ? 'R' : (letters[Math.log2(value & -value)] ?? beyond);
}

/** For a value that ftrace or perf recorded. perf script shares trace-cmd's libtraceevent plugin. */
export function toolPrints(value: number, kernel: KernelVersion): Print[] {
  const { letters, preempted } = formatOf(kernel);
  const plugin = 'trace-cmd report, perf script';
  const timehist = 'perf sched timehist';
  return [
    {
      tool: 'ftrace text',
      version: 'as do tools with no plugin',
      text: allBits(value, letters) + (value & preempted ? '+' : ''),
    },
    { tool: plugin, version: 'plugin until Aug 2023', text: allBits(value, 'SDTtZXxW') },
    { tool: plugin, version: 'plugin until Dec 2023', text: allBits(value, 'SDTtXZPI') },
    { tool: plugin, version: 'later plugin', text: allBits(value, letters) },
    { tool: timehist, version: 'perf 6.1', text: lowestBit(value, 'SDTtZXxKWP', '?') },
    { tool: timehist, version: 'perf 6.12', text: lowestBit(value, letters, 'R') },
  ];
}

export function lttngPrints(value: number): Print[] {
  return [{ tool: 'babeltrace2', version: 'the number as stored', text: `${value}` }];
}
