import { decoderFor } from '../../base/text';
import { sourceOfBytes, type ByteSource, type Host } from '../../trace/byte-source';
import { bytesOf } from './scan';

const CHUNK_BYTES = 1 << 20;

function utf16Decoder(head: Uint8Array): TextDecoder | undefined {
  const decoder = decoderFor(head);
  return decoder.encoding === 'utf-8' ? undefined : decoder;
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
