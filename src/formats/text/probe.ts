import { sourceOfBytes, type InputFile } from '../../trace/byte-source';
import { atraceStart } from './atrace';
import { dialectOf } from './dialects';
import { textOf } from './scan';
import { dataBlocks, isHtml } from './systrace';
import { peekAsUtf8 } from './utf16';

/** The viewer's code before the data is about 4 MB. */
const MAX_VIEWER_BYTES = 32 << 20;
/** What tracefs and trace-cmd print when there are no events. */
export const BARE_HEADER = /^\s*(# tracer: (\w+)|cpus=\d+\s*$)/;

export function probe(head: Uint8Array, file: InputFile): boolean {
  const source = peekAsUtf8(head, file.source);
  if (isHtml(source) && dataBlocks(source, MAX_VIEWER_BYTES).length > 0) return true;
  const start = source.read(0, head.length);
  if (atraceStart(start) || BARE_HEADER.test(textOf(start, 0, 200))) return true;
  // Binary data is not worth following past the head.
  return dialectOf(start.includes(0) ? sourceOfBytes(start) : source) !== undefined;
}
