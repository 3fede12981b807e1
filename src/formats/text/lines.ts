import type { ByteSource } from '../../trace/byte-source';
import { bytesOf, Char, hasAt, isBlank, skipBlanksBack, textOf } from './scan';
import { findUnusual, skipPadding, textOfBytes, type Text } from './words';

/** The kernel prints at most 8 KiB for an event. Longer lines are passed over without being kept. */
export const MAX_LINE_BYTES = 1 << 18;
const PEEK_BYTES = 1 << 12;

const NO_TEXT = textOfBytes(new Uint8Array(0));
const BYTE_ORDER_MARK = bytesOf('\ufeff');
/** Web pages and chat keep columns aligned with these. */
const NO_BREAK_SPACE = bytesOf('\u00a0');
/** Early systrace kept the text in a JavaScript string, so each line ends in `\n\`. */
const ESCAPED_NEWLINE = bytesOf('\\n\\');

/** A copy with plain spaces, and without a terminal's colours: ESC, `[`, parameters and a letter. */
function undecorated(bytes: Uint8Array, start: number, end: number): Uint8Array {
  const plain = new Uint8Array(end - start);
  let length = 0;
  for (let at = start; at < end; at++) {
    if (bytes[at] === Char.Escape && bytes[at + 1] === Char.OpenBracket) {
      at += 2;
      while (at < end && bytes[at] < 0x40) at++;
    } else if (hasAt(bytes, at, end, NO_BREAK_SPACE)) {
      plain[length++] = Char.Space;
      at++;
    } else plain[length++] = bytes[at];
  }
  return plain.subarray(0, length);
}

/** Past the indentation and any `> ` that mail has put before the line. */
function skipMargin(text: Text, start: number, end: number): number {
  const { bytes } = text;
  for (;;) {
    start = skipPadding(text, start, end);
    let at = start;
    while (at < end && bytes[at] === Char.Greater) at++;
    if (at === start || (at < end && !isBlank(bytes[at]))) return start;
    start = at;
  }
}

/** Takes lines in bulk. */
export interface LineRun {
  /** Reads whole lines of `text` from `at` on, and returns where it stopped. `offset` is that of `text` in the source. */
  read(text: Text, at: number, end: number, offset: number): number;
  /** How many the last `read` took. */
  readonly lineCount: number;
}

/**
 * A cursor over the lines of a source. `next` puts it on a line, whose content is `bytes` from
 * `start` to `end`: without margin, colours, trailing blanks or line end.
 */
export class Lines implements Text {
  bytes = NO_TEXT.bytes;
  words = NO_TEXT.words;
  start = 0;
  end = 0;
  /** Where the line begins in the source. */
  offset = 0;
  /** Counted from 1. */
  number = 0;
  indented = false;
  /** False for a last line with no line end. */
  terminated = true;
  /** The line is over the limit, and is given as empty. */
  tooLong = false;
  /** Told how far the source has been read. */
  onChunk: ((offset: number) => void) | undefined;

  private chunk = NO_TEXT;
  private chunkLength = 0;
  private chunkOffset: number;
  private nextAt = 0;
  private isDecorated = false;

  constructor(
    private readonly source: ByteSource,
    from = 0,
    private to = source.size,
    private readonly chunkBytes = PEEK_BYTES,
  ) {
    this.chunkOffset = from;
  }

  get text(): string {
    return textOf(this.bytes, this.start, this.end);
  }

  /** The line with its margin and trailing blanks. Not for the hot path. */
  get whole(): string {
    const { wholeBytes } = this;
    return textOf(wholeBytes, 0, wholeBytes.length);
  }

  /** They hold until `next`. */
  get wholeBytes(): Uint8Array {
    if (this.tooLong) return NO_TEXT.bytes;
    const { bytes } = this.chunk;
    const end = Math.min(this.nextAt, this.chunkLength);
    const plain = this.isDecorated
      ? undecorated(bytes, this.offset - this.chunkOffset, end)
      : bytes.subarray(this.offset - this.chunkOffset, end);
    return plain.subarray(
      0,
      plain.findLastIndex((byte) => byte !== Char.Newline && byte !== Char.Return) + 1,
    );
  }

  /** Where the line's margin starts in `bytes`, or -1 if those are not the source's own. */
  get marginStart(): number {
    return this.isDecorated ? -1 : (this.offset - this.chunkOffset) | 0;
  }

  /** Offers the lines after this one to `run`. `next` then goes to the first that it left. */
  passTo(run: LineRun | undefined): void {
    if (!run) return;
    this.nextAt = run.read(this.chunk, this.nextAt, this.chunkLength, this.chunkOffset);
    this.number += run.lineCount;
  }

  next(): boolean {
    this.offset = this.chunkOffset + this.nextAt;
    if (this.offset >= this.to) return false;
    this.isDecorated = false;
    let stop = this.findLineEnd();
    // One byte more is needed, to tell CR from CRLF.
    while (stop + 1 >= this.chunkLength && this.chunkOffset + this.chunkLength < this.to) {
      this.load(stop);
      stop = this.findLineEnd();
    }
    const { chunk, chunkLength, nextAt } = this;
    const { bytes } = chunk;
    this.number++;
    this.terminated = stop < chunkLength;
    this.tooLong = this.chunkOffset + stop - this.offset > MAX_LINE_BYTES;
    const isPair =
      stop + 1 < chunkLength && bytes[stop] === Char.Return && bytes[stop + 1] === Char.Newline;
    this.nextAt = stop + (isPair ? 2 : 1);
    if (this.tooLong) this.show(chunk, stop, stop);
    else if (this.isDecorated) {
      const plain = undecorated(bytes, nextAt, stop);
      this.show(textOfBytes(plain), 0, plain.length);
    } else this.show(chunk, nextAt, stop);
    return true;
  }

  private findLineEnd(): number {
    const { chunk, chunkLength } = this;
    for (let at = this.nextAt; ; at++) {
      at = findUnusual(chunk, at, chunkLength);
      if (at >= chunkLength) return chunkLength;
      const byte = chunk.bytes[at];
      if (byte === Char.Newline || byte === Char.Return) return at;
      if (byte === Char.Escape || hasAt(chunk.bytes, at, chunkLength, NO_BREAK_SPACE))
        this.isDecorated = true;
    }
  }

  /** Reads on from the start of the line; or, if that is too long to keep, from `scanned`. */
  private load(scanned: number): void {
    const seen = this.chunkOffset + scanned - this.offset;
    const from = seen > MAX_LINE_BYTES ? this.offset + seen : this.offset;
    const wanted = Math.max(this.chunkBytes, 2 * Math.min(seen, MAX_LINE_BYTES) + 2);
    const length = Math.min(wanted, this.to - from);
    this.chunk = textOfBytes(this.source.borrow(from, length));
    this.chunkLength = this.chunk.bytes.length;
    if (this.chunkLength < length) this.to = from + this.chunkLength;
    this.chunkOffset = from;
    this.nextAt = 0;
    this.onChunk?.(from);
  }

  private show(text: Text, start: number, end: number): void {
    const { bytes, words } = text;
    if (this.offset === 0 && hasAt(bytes, start, end, BYTE_ORDER_MARK)) start += 3;
    const mayBeEscaped = end - start >= 3 && bytes[end - 1] === Char.Backslash;
    if (mayBeEscaped && hasAt(bytes, end - 3, end, ESCAPED_NEWLINE)) end -= 3;
    this.bytes = bytes;
    this.words = words;
    this.start = skipMargin(text, start, end);
    this.end = skipBlanksBack(bytes, end, this.start);
    this.indented = this.start > start;
  }
}

/** A cursor on the line that begins at `offset`. */
export function lineAt(source: ByteSource, offset: number, to = source.size): Lines {
  const line = new Lines(source, offset, to);
  line.next();
  return line;
}

/** A task's name may start with `#` too, but it is padded, or goes on without a blank. */
export function isComment({ bytes, start }: Lines): boolean {
  return bytes[start] === Char.Hash && isBlank(bytes[start + 1]);
}
