import type { ByteSource } from '../../trace/byte-source';
import type { Frame } from '../../trace/trace';
import { Heading, type HeadingParser } from './heading';
import { lineAt, type Lines } from './lines';
import { bytesOf, Char, hasAt, isBlank, skipHexDigits } from './scan';

/** perf records 127 frames unless told otherwise. */
const MAX_STACK_LINES = 8192;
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

/** The frames among the lines after this one, up to the next event. */
function laterFrames(line: Lines, parse: HeadingParser, isFrame: typeof isPerfFrame): string[] {
  const heading = new Heading();
  const frames: string[] = [];
  while (line.next() && line.number <= MAX_STACK_LINES && !parse(line, heading)) {
    if (isFrame(line)) frames.push(line.text);
  }
  return frames;
}

/** `offset` is that of the line that announces the stack. */
export function ftraceStackAt(source: ByteSource, offset: number, parse: HeadingParser): Frame[] {
  const line = lineAt(source, offset);
  const raw = rawFrames(line.text);
  return [...raw, ...laterFrames(line, parse, isFtraceFrame).map(ftraceFrame)];
}

/** `offset` is that of the first frame. */
export function perfStackAt(source: ByteSource, offset: number, parse: HeadingParser): Frame[] {
  const line = lineAt(source, offset);
  const texts = [line.text, ...laterFrames(line, parse, isPerfFrame)];
  return texts.flatMap((text) => perfFrame(text) ?? []);
}
