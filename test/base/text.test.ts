import { expect, test } from 'vitest';
import { decodeText } from '../../src/base/text';

const marked = '\ufeffperf stat -e cycles # é';

test.each([
  ['UTF-8', Buffer.from(marked.slice(1))],
  ['UTF-8 with a mark', Buffer.from(marked)],
  ['UTF-16LE', Buffer.from(marked, 'utf16le')],
  ['UTF-16BE', Buffer.from(marked, 'utf16le').swap16()],
])('decodes %s', (_, bytes) => {
  expect(decodeText(bytes)).toBe(marked.slice(1));
});
