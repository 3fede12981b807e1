import { sourceWindow, type ByteSource } from '../../trace/byte-source';

export type ByteRange = [from: number, to: number];

const SAMPLE_BYTES = 4096;
const MAX_LINE_BYTES = 1 << 18;
const TAB = 9;
const NEWLINE = 10;

export const isPlainText = (source: ByteSource) =>
  source.read(0, SAMPLE_BYTES).every((byte) => byte >= TAB);

/** Without the part of a line that is left at its start. */
export function fromNextLine(source: ByteSource): ByteSource {
  const start = source.read(0, MAX_LINE_BYTES).indexOf(NEWLINE) + 1;
  return sourceWindow(source, start, source.size - start);
}

/** Without the part of a line that is left at its end. */
export function toLastLine(source: ByteSource): ByteSource {
  const start = Math.max(source.size - MAX_LINE_BYTES, 0);
  return sourceWindow(
    source,
    0,
    start + source.read(start, MAX_LINE_BYTES).lastIndexOf(NEWLINE) + 1,
  );
}

/**
 * What can be read of data with damaged ranges. Text goes on at the next line, and ends in an empty
 * part if its end is lost. Other formats count their bytes, so they end at the first damage.
 */
export function soundParts(source: ByteSource, damaged: readonly ByteRange[]): ByteSource[] {
  const parts: ByteSource[] = [];
  let start = 0;
  for (const [from, to] of damaged.toSorted(([a], [b]) => a - b)) {
    parts.push(sourceWindow(source, start, Math.max(from - start, 0)));
    start = Math.max(start, to);
  }
  parts.push(sourceWindow(source, start, source.size - start));
  if (!parts.every(isPlainText)) return parts.slice(0, 1);
  const lines = parts
    .map((part, index) => (index > 0 ? fromNextLine(part) : part))
    .map((part, index) => (index < parts.length - 1 ? toLastLine(part) : part));
  return lines.filter(({ size }, index) => size > 0 || index === lines.length - 1);
}
