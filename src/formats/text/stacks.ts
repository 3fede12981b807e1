import type { StackLog } from '../../trace/stack-log';
import {
  KERNEL_SPACE,
  UNKNOWN_SPACE,
  type Frame,
  type FrameId,
  type Space,
} from '../../trace/stacks';
import type { Row } from '../../trace/trace';
import { ByteMemo } from './byte-memo';
import type { Lines } from './lines';
import { bytesOf, Char, hasAt, isBlank, skipHexDigits } from './scan';

const ADDRESS_DIGITS = 16;
const ARROW = bytesOf('=>');

export function isFtraceFrame({ bytes, start, end }: Lines): boolean {
  return hasAt(bytes, start, end, ARROW);
}

/** An address, then perhaps a symbol and a module. Pasted text may have lost the tab before it. */
export function isPerfFrame({ bytes, start, end, indented }: Lines): boolean {
  const at = skipHexDigits(bytes, start, end);
  if (at === start || at - start > ADDRESS_DIGITS || (at < end && !isBlank(bytes[at])))
    return false;
  return indented || at - start === ADDRESS_DIGITS || bytes[end - 1] === Char.CloseParen;
}

/** `ffffffffa811c1d3 try_to_wake_up+0x343 ([kernel.kallsyms])`. A C++ symbol has brackets too. */
export function perfFrame(text: string): Frame | undefined {
  const [, address, rest] = /^([\da-f]{1,16})(\s.*|)$/i.exec(text) ?? [];
  if (!address) return undefined;
  const open = rest.endsWith(')') ? rest.replace(/ \(deleted\)\)$/, ')').lastIndexOf(' (') : -1;
  const known = (name: string) => (name === '[unknown]' || name === '' ? undefined : name);
  return {
    address: BigInt(`0x${address}`),
    symbol: known((open < 0 ? rest : rest.slice(0, open)).trim()),
    module: open < 0 ? undefined : known(rest.slice(open + 2, -1)),
  };
}

/** `=> schedule+0x27/0xd0 [module] <ffff…>` from the kernel, `=> schedule (ffff…)` from trace-cmd. */
function ftraceFrame(text: string): Frame {
  const frame: Frame = {};
  for (const word of text
    .slice(ARROW.length)
    .replace(/ \*\/$/, '')
    .trim()
    .split(/\s+/)) {
    const address = /^(?:0x|[<(](?:0x)?)([\da-f]{1,16})[>)]?$|^([\da-f]{16})$/.exec(word);
    if (address) frame.address = BigInt(`0x${address[1] ?? address[2]}`);
    else if (/^\[\w+\]$/.test(word)) frame.module = word.slice(1, -1);
    else if (frame.symbol) frame.symbol += ` ${word}`;
    else frame.symbol = word.replace(/\/0x[\da-f]+$/, '');
  }
  return frame;
}

/**
 * `trace-cmd report -R` prints the first frames as bytes, and does not say in which order or width.
 * They are read only where they show it, as the addresses of a 64-bit little-endian kernel do.
 */
function rawFrames(text: string): Frame[] {
  const [, size, list] = /size=(\d+) caller=ARRAY\[([\da-f, ]+)\]/.exec(text) ?? [];
  const bytes = Uint8Array.from(list?.split(',') ?? [], (pair) => parseInt(pair, 16));
  if (bytes[6] !== 0xff || bytes[7] !== 0xff) return [];
  const view = new DataView(bytes.buffer);
  const length = Math.min(Number(size), bytes.length >> 3);
  return Array.from({ length }, (_, index) => ({ address: view.getBigUint64(8 * index, true) }));
}

const KERNEL_MODULE =
  /^\[(?!vdso|vsyscall|unknown|heap|stack|anon|JIT|uprobes)|vmlinux|\.ko(\.\w+)?$/;

/** Text does not give a frame's process, only whether it is the kernel's. */
export function spaceOfFrame({ address = 0n, module }: Frame): Space {
  return (module ? KERNEL_MODULE.test(module) : address >> 48n === 0xffffn)
    ? KERNEL_SPACE
    : UNKNOWN_SPACE;
}

/** Gathers the lines of one stack at a time. The same lines come again and again, so each is parsed once. */
export class TextStacks {
  private row: Row | undefined;
  private readonly ofPerf = new ByteMemo((text) => this.idOf(perfFrame(text)));
  private readonly ofKernel = new ByteMemo((text) => this.idOf(ftraceFrame(text), KERNEL_SPACE));
  private readonly ofUser = new ByteMemo((text) => this.idOf(ftraceFrame(text), UNKNOWN_SPACE));

  constructor(private readonly log: StackLog) {}

  /** The frames that follow are the row's, outside any that it has. */
  open(row: Row): void {
    if (row === this.row) return;
    this.close();
    this.log.resume((this.row = row));
  }

  addPerfFrame(line: Lines, start = line.start): void {
    this.log.push(this.ofPerf.get(line, start, line.end));
  }

  addFtraceFrame(line: Lines, isUser: boolean): void {
    this.log.push((isUser ? this.ofUser : this.ofKernel).get(line, line.start, line.end));
  }

  /** From the line that announces a stack. */
  addRawFrames(line: Lines): void {
    for (const frame of rawFrames(line.text)) this.log.push(this.idOf(frame, KERNEL_SPACE));
  }

  close(): void {
    if (this.row !== undefined) this.log.attach(this.row);
    this.row = undefined;
  }

  private idOf(frame: Frame = {}, space = spaceOfFrame(frame)): FrameId {
    return this.log.printedFrame(space, frame);
  }
}
