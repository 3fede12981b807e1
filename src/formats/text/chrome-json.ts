/** Chrome's JSON traces, and `systrace --json`, keep ftrace text in the string `systemTraceEvents`. */
import type { ByteSource } from '../../trace/byte-source';
import { textOf } from './scan';
import { Literal, textOfBytes } from './words';

const CHUNK_BYTES = 1 << 18;
/** The key without its first two characters, which are too common to search by. */
const KEY = new Literal('ystemTraceEvents"');
const VALUE_START = /^\s*:\s*"(?!")/;
const PEEK_BYTES = 64;
const STRING_CONTENT = /^(?:[^"\\]+|\\u[\da-fA-F]{4}|\\["\\/bfnrt])*/;
const ESCAPE = /\\(u....|.)/g;
const LONGEST_ESCAPE = '\\u0000'.length;

function peek(source: ByteSource, offset: number): string {
  const bytes = source.read(offset, PEEK_BYTES);
  return textOf(bytes, 0, bytes.length);
}

/** Where the string's content starts, or undefined if this is no JSON object with such a string. */
export function systemTraceStart(source: ByteSource): number | undefined {
  if (!/^\s*\{\s*"/.test(peek(source, 0))) return undefined;
  for (let offset = 0; offset < source.size; offset += CHUNK_BYTES) {
    const chunk = textOfBytes(source.read(offset, CHUNK_BYTES + KEY.length));
    const { length } = chunk.bytes;
    for (let at = 0; (at = KEY.findIn(chunk, at, length)) >= 0;) {
      at += KEY.length;
      const opening = VALUE_START.exec(peek(source, offset + at));
      if (opening) return offset + at + opening[0].length;
    }
  }
  return undefined;
}

/** In pieces, because the string can be longer than `JSON.parse` takes. */
export function* stringContent(source: ByteSource, start: number): Generator<string> {
  const decoder = new TextDecoder();
  let text = '';
  for (let offset = start; offset < source.size; offset += CHUNK_BYTES) {
    text += decoder.decode(source.read(offset, CHUNK_BYTES), { stream: true });
    const [content] = STRING_CONTENT.exec(text)!;
    yield content.replace(ESCAPE, (escape) => JSON.parse(`"${escape}"`) as string);
    text = text.slice(content.length);
    if (text.startsWith('"') || text.length >= LONGEST_ESCAPE) return;
  }
}
