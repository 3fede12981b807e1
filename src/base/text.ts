import { getBOMEncoding } from '@exodus/bytes/encoding-browser.js';

/** For a file that people saved, from its first bytes. PowerShell and Notepad write UTF-16 with a byte order mark. */
export const decoderFor = (head: Uint8Array) => new TextDecoder(getBOMEncoding(head) ?? 'utf-8');

export const decodeText = (bytes: Uint8Array): string => decoderFor(bytes).decode(bytes);
