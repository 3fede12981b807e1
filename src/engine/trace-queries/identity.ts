import { MAX_LINKED_TEXT, type TraceSource } from '../../scenario/trace';
import type { InputFile } from '../../trace/byte-source';

const HASHED_BYTES = 1 << 16;

/** FNV-1a. It tells recordings apart and reveals nothing. Links store it, so it must never change. */
function fingerprintOf(bytes: Uint8Array): string {
  let hash = 0x811c9dc5 | 0;
  for (let at = 0; at < bytes.length; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, '0');
}

function shortText({ source }: InputFile): string | undefined {
  if (source.size > MAX_LINKED_TEXT) return undefined;
  const text = new TextDecoder().decode(source.read(0, source.size));
  return text.includes('\0') ? undefined : text;
}

/** How a link names these files: a short text by itself, and anything else by its largest file. */
export function identityOf(files: readonly InputFile[]): TraceSource {
  const bySize = files.toSorted(
    (a, b) => b.source.size - a.source.size || (a.name < b.name ? -1 : 1),
  );
  const [{ name: path, source }] = bySize;
  const parts = path.split('/');
  const isFolder = files.length > 1 && parts.length > 1 && parts[0] !== '';
  const name = (isFolder ? parts[0] : parts[parts.length - 1]).slice(0, 255);
  const text = files.length === 1 ? shortText(files[0]) : undefined;
  if (text !== undefined) return { type: 'text', name, text };
  return {
    type: 'file',
    name,
    size: source.size,
    fingerprint: fingerprintOf(source.read(0, HASHED_BYTES)),
  };
}
