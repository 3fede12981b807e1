import type { ByteSource } from '../../trace/byte-source';
import type { Block } from './dialects';
import { Lines } from './lines';
import { bytesOf, Char, find, hasAt, textOf } from './scan';

const HEAD_CHARACTERS = 1024;
const OPENING = /^(<script [^>]*class="trace-data"[^>]*>|(<script>\s*)?var linuxPerfData = "\\$)/;
const MAX_OPENING_BYTES = 200;
const SCRIPT = bytesOf('<script');
const VARIABLE = bytesOf('var linuxPerfData');
const CLOSING_TAG = bytesOf('</script>');
const STRING_END = bytesOf('\\n";');

export function isHtml(source: ByteSource): boolean {
  const head = source.read(0, HEAD_CHARACTERS);
  return /^\s*(<!--[^]*?-->\s*)?<(!doctype html|html)/i.test(textOf(head, 0, head.length));
}

/** The viewer's code has the same words, but not at the start of a line. */
function opensBlock({ bytes, start, end }: Lines): boolean {
  if (!hasAt(bytes, start, end, SCRIPT) && !hasAt(bytes, start, end, VARIABLE)) return false;
  return OPENING.test(textOf(bytes, start, Math.min(end, start + MAX_OPENING_BYTES)));
}

/** The mark at the end of this line that closes a block. */
function closingMark({ bytes, start, end }: Lines): Uint8Array | undefined {
  const mark = bytes[end - 1] === Char.Greater ? CLOSING_TAG : STRING_END;
  return end - mark.length >= start && hasAt(bytes, end - mark.length, end, mark)
    ? mark
    : undefined;
}

/** The data blocks of a systrace page, in its first `limit` bytes. They hold ftrace text or JSON. */
export function dataBlocks(source: ByteSource, limit = source.size): Block[] {
  const line = new Lines(source, 0, Math.min(limit, source.size), 1 << 20);
  const blocks: Block[] = [];
  let open: Block | undefined;
  let isFirstLine = false;
  while (line.next()) {
    if (open && isFirstLine) open.from = line.offset;
    isFirstLine = opensBlock(line);
    const mark = open && closingMark(line);
    if (open && (isFirstLine || mark)) {
      const raw = source.read(line.offset, line.end - line.start + MAX_OPENING_BYTES);
      open.to =
        line.offset + (mark && !isFirstLine ? Math.max(0, find(raw, 0, raw.length, mark)) : 0);
      open = undefined;
    }
    if (!isFirstLine) continue;
    open = { from: source.size, to: source.size, linesBefore: line.number };
    blocks.push(open);
  }
  return blocks;
}
