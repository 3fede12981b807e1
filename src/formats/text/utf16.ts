import { sourceOfBytes, type ByteSource, type Host } from '../../trace/byte-source';
import { bytesOf } from './scan';

const CHUNK_BYTES = 1 << 20;

/** Windows PowerShell redirects output as UTF-16 with a byte order mark. */
function utf16Decoder([first, second]: Uint8Array): TextDecoder | undefined {
  if (first === 0xff && second === 0xfe) return new TextDecoder('utf-16le');
  return first === 0xfe && second === 0xff ? new TextDecoder('utf-16be') : undefined;
}

/** For a probe: the file itself, or if that is UTF-16, its head as UTF-8. */
export function peekAsUtf8(head: Uint8Array, source: ByteSource): ByteSource {
  const decoder = utf16Decoder(head);
  return decoder ? sourceOfBytes(bytesOf(decoder.decode(head))) : source;
}

export function asUtf8(source: ByteSource, host: Host): ByteSource {
  const decoder = utf16Decoder(source.read(0, 2));
  if (!decoder) return source;
  const spill = host.spill();
  for (let at = 0; at < source.size; at += CHUNK_BYTES) {
    spill.write(bytesOf(decoder.decode(source.borrow(at, CHUNK_BYTES), { stream: true })));
  }
  return spill.finish();
}
