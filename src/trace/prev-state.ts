import type { StateFormat, TraceFacts } from './trace';

export type KernelVersion = readonly [major: number, minor: number, patch: number];

/** How a kernel and a tracer stored `prev_state`. */
export type StateEncoding =
  /** Bits that each stand for a letter. */
  | { kind: 'bits'; format: StateFormat }
  /** Linux 4.14 to 4.14.63: the letter's position, not its bit. */
  | { kind: 'index' }
  /** 4.14.64 to 4.14.101 and 4.15 to 4.19.7: each bit one place too high. */
  | { kind: 'off-by-one' };

const REPORTED = 'RSDTtXZPI';
const INDEX_PREEMPTED = 4096;
const REPORT_MAX = 256;

function bits(letters: string, preempted: number): StateEncoding {
  const table = Array.from(letters, (letter, bit): [number, string] => [1 << bit, letter]);
  return { kind: 'bits', format: { letters: table, preempted } };
}

export const MASK_ENCODING = bits(REPORTED.slice(1), REPORT_MAX);
/** The task's own word from 4.14 on, which old LTTng modules kept recording. */
export const RENUMBERED_RAW_ENCODING = bits('SDTtXZPxKWNn', 4096);

/** Up to 4.13: the task's own word, with the first unused bit for preemption. */
export function rawEncoding(preempted: number): StateEncoding {
  return bits('SDTtXZxKWPNn'.slice(0, Math.log2(preempted || 512)), preempted);
}

export function parseKernelVersion(release: string | undefined): KernelVersion | undefined {
  const [, major, minor, patch] = /(\d+)\.(\d+)(?:\.(\d+))?/.exec(release ?? '') ?? [];
  return major === undefined ? undefined : [Number(major), Number(minor), Number(patch ?? 0)];
}

export function isBefore(version: KernelVersion, ...limit: number[]): boolean {
  const differs = limit.findIndex((part, index) => part !== version[index]);
  return differs >= 0 && version[differs] < limit[differs];
}

function lttngRecordsRawWord(version: KernelVersion): boolean {
  if (isBefore(version, 2, 10)) return isBefore(version, 2, 9, 15);
  return isBefore(version, 2, 10, 12);
}

/** What a mainline or stable kernel does. Vendors backport, so a trace's own evidence comes first. */
export function encodingOfKernel(
  kernel: KernelVersion,
  lttng?: TraceFacts['lttng'],
): StateEncoding {
  const before = (...limit: number[]) => isBefore(kernel, ...limit);
  if (before(3, 2)) return rawEncoding(0);
  if (before(3, 9)) return rawEncoding(512);
  if (before(4, 2)) return rawEncoding(1024);
  if (before(4, 8)) return rawEncoding(2048);
  if (before(4, 14)) return rawEncoding(4096);
  if (lttng) {
    const isRaw = lttng.version && lttngRecordsRawWord(lttng.version);
    return isRaw ? RENUMBERED_RAW_ENCODING : MASK_ENCODING;
  }
  if (before(4, 14, 64)) return { kind: 'index' };
  const isOffByOne = before(4, 14, 102) || (!before(4, 15) && before(4, 19, 8));
  return isOffByOne ? { kind: 'off-by-one' } : MASK_ENCODING;
}

/** The index era shows itself by a letter I beside the old preemption marker. */
export function encodingOfFormat(format: StateFormat): StateEncoding {
  const hasIdle = format.letters.some(([, letter]) => letter === 'I');
  return hasIdle && format.preempted === INDEX_PREEMPTED
    ? { kind: 'index' }
    : { kind: 'bits', format };
}

/** Stands for a value that the encoding does not define. */
export const UNKNOWN_LETTERS = '?';
/** On off-by-one kernels an idle kernel thread and a preempted task leave the same value. */
export const IDLE_OR_PREEMPTED = 'I or R+';

/** The true state in the kernel's letters: `S`, `R+`, `D|K`. */
export function lettersOf(value: number, encoding: StateEncoding): string {
  if (encoding.kind === 'index') {
    return value === INDEX_PREEMPTED ? 'R+' : (REPORTED[value] ?? UNKNOWN_LETTERS);
  }
  if (encoding.kind === 'off-by-one') {
    return value === REPORT_MAX
      ? IDLE_OR_PREEMPTED
      : (REPORTED[Math.log2(value)] ?? UNKNOWN_LETTERS);
  }
  const { letters, preempted } = encoding.format;
  const set = letters.filter(([bit]) => bit !== 0 && (value & bit) === bit);
  if (set.length === 0 && (value & ~preempted) !== 0) return UNKNOWN_LETTERS;
  return (set.map(([, letter]) => letter).join('|') || 'R') + (value & preempted ? '+' : '');
}
