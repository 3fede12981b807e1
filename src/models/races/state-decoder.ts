import type { DecoderInput } from '../../scenario/race';
import {
  encodingOfKernel,
  IDLE_OR_PREEMPTED,
  isBefore,
  type KernelVersion,
  lettersOf,
  parseKernelVersion,
  type StateEncoding,
} from '../../trace/prev-state';
import type { TraceFacts } from '../../trace/trace';
import { lttngPrints, type Print, toolPrints } from './state-printers';

export interface Decoded {
  /** Null, with the reason in `meaning`, when the input is no state of this kernel. */
  letters: string | null;
  meaning: string;
  notes: string[];
  /** `agrees` is false where the tool shows another state than the true one. */
  prints: (Print & { agrees: boolean })[];
  /** The usual values of this kernel and tracer. */
  table: { value: number; letters: string }[];
}

const MEANINGS: Record<string, string> = {
  R: 'Runnable: it gave up the CPU without sleeping',
  'R+': 'Preempted',
  S: 'Interruptible sleep',
  D: 'Uninterruptible sleep',
  T: 'Stopped by a signal',
  t: 'Stopped by a tracer',
  X: 'Exited and reaped',
  Z: 'Exited, a zombie until reaped',
  P: 'Parked kernel thread',
  I: 'Idle kernel thread',
  x: 'Exiting',
  K: 'Woken by fatal signals',
  W: 'Being woken',
  N: 'Not counted as load',
  n: 'New',
  'D|K': 'Killable sleep',
  'T|K': 'Stopped by a signal',
  't|K': 'Stopped by a tracer',
  'D|N': 'Idle kernel thread',
  [IDLE_OR_PREEMPTED]: 'An idle kernel thread or a preempted task: this kernel stores both alike',
};

const LTTNG: Record<DecoderInput['tracer'], TraceFacts['lttng']> = {
  ftrace: undefined,
  lttng: {},
  'lttng-old': { version: [2, 10, 0] },
};

const isRawWord = (encoding: StateEncoding) =>
  encoding.kind === 'bits' && encoding.format.letters.some(([, letter]) => letter === 'K');

/** Every value that the kernel can store, or for a raw state word, the usual ones. */
function usualValues(encoding: StateEncoding): number[] {
  if (encoding.kind === 'index') return [0, 1, 2, 3, 4, 5, 6, 7, 8, 4096];
  if (encoding.kind === 'off-by-one') return [1, 2, 4, 8, 16, 32, 64, 128, 256];
  const { letters, preempted } = encoding.format;
  const bitOf = new Map(letters.map(([bit, letter]) => [letter, bit]));
  const states = isRawWord(encoding) ? ['S', 'D', 'x', 'P', 'DK', 'TK', 'tK', 'DN'] : bitOf.keys();
  const values = Array.from(states, (state) =>
    Array.from(state).reduce((sum, letter) => sum + (bitOf.get(letter) ?? NaN), 0),
  );
  return [0, ...[...values, preempted].filter((value) => value > 0)].sort((a, b) => a - b);
}

function canOccur(value: number, encoding: StateEncoding): boolean {
  if (usualValues(encoding).includes(value)) return true;
  if (encoding.kind !== 'bits' || !isRawWord(encoding)) return false;
  // X and Z live in exit_state, which the raw word leaves out.
  const stateBits = encoding.format.letters.filter(([, letter]) => !'XZ'.includes(letter));
  return value === stateBits.reduce((sum, [bit]) => sum + (value & bit), 0);
}

function meaningOf(letters: string, kernel: KernelVersion): string {
  if (letters === 'R' && !isBefore(kernel, 5, 8) && isBefore(kernel, 5, 18))
    return 'Runnable or, on this kernel, a sleep that the wakeup race recorded as R';
  if (letters in MEANINGS) return MEANINGS[letters];
  const parts = letters.split('|').map((letter) => MEANINGS[letter].toLowerCase());
  return `Flags: ${parts.join('; ')}`;
}

function notesOn(letters: string, kernel: KernelVersion): string[] {
  if (letters !== 'R') return [];
  const before = (...limit: number[]) => isBefore(kernel, ...limit);
  if (before(3, 2)) return ['Before 3.2 a preempted task shows this value too.'];
  if (before(4, 4)) return ['Without CONFIG_PREEMPT, a preempted task shows this value too.'];
  return [];
}

function parseValue(text: string): number | undefined {
  const [, digits] = /^(?:prev_state\s*=\s*)?(0x[\da-f]+|\d+),?$/i.exec(text.trim()) ?? [];
  return digits === undefined ? undefined : Number(digits);
}

/** What a stored `prev_state` means, and what each tool would show for it. */
export function decodeState({ value: text, kernel: release, tracer }: DecoderInput): Decoded {
  const kernel = parseKernelVersion(release);
  const nothing = { letters: null, notes: [], prints: [] };
  if (!kernel) return { ...nothing, meaning: 'Give the kernel as a version: 5.10.', table: [] };
  const encoding = encodingOfKernel(kernel, LTTNG[tracer]);
  const table = usualValues(encoding).map((value) => ({
    value,
    letters: lettersOf(value, encoding),
  }));
  const value = parseValue(text);
  if (value === undefined) {
    return { ...nothing, meaning: 'Type the number, in decimal or as 0x hex.', table };
  }
  if (!canOccur(value, encoding)) {
    return { ...nothing, meaning: 'This kernel and tracer do not store that value.', table };
  }
  const letters = lettersOf(value, encoding);
  const prints =
    tracer === 'ftrace'
      ? toolPrints(value, kernel).map((print) => ({ ...print, agrees: print.text === letters }))
      : lttngPrints(value).map((print) => ({ ...print, agrees: true }));
  const notes = notesOn(letters, kernel);
  if (tracer === 'lttng-old') notes.push('Old modules are those before 2.9.15, 2.10.12 and 2.11.');
  if (tracer !== 'ftrace') notes.push('perf and trace-cmd do not read LTTng traces.');
  return { letters, meaning: `${meaningOf(letters, kernel)}.`, notes, prints, table };
}
