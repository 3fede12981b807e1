import { range } from 'd3';
import { createXXHash64 } from 'hash-wasm';
import { isSameSource, type TraceSource } from '../base/trace-source';
import { MAX_LINKED_TEXT } from '../scenario/trace-parts';
import { symbolFileKind } from '../symbols/given-files';
import type { InputFile } from '../trace/byte-source';

const HASHED_BYTES = 1 << 16;
const HASHED_PIECES = 256;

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

/** Symbols may be given or not, and may be larger than the recording. */
const namesOnly = (file: InputFile) =>
  /\.tar\.bz2$|kallsyms/.test(file.name) || symbolFileKind(file) !== undefined;

/** Of the whole file, or of pieces spread over a large one. Links store it, so it must never change. */
async function contentHashOf({ source }: InputFile): Promise<string> {
  const hash = await createXXHash64();
  const stride = Math.max(Math.ceil(source.size / HASHED_PIECES), HASHED_BYTES);
  const offsets = range(0, source.size, stride);
  // Each piece of a Blob takes as long to ask for as a quarter of a megabyte does to read.
  if (stride < 4 * HASHED_BYTES) {
    const whole = source.read(0, source.size);
    for (const at of offsets) hash.update(whole.subarray(at, at + HASHED_BYTES));
  } else if (source.gather) hash.update(source.gather(offsets, HASHED_BYTES));
  else for (const at of offsets) hash.update(source.read(at, HASHED_BYTES));
  return hash.digest();
}

async function fileIdentity(file: InputFile, name: string): Promise<TraceSource> {
  const { size } = file.source;
  const fingerprint = fingerprintOf(file.source.read(0, HASHED_BYTES));
  return { type: 'file', name, size, fingerprint, hash: await contentHashOf(file) };
}

/**
 * How a link names these files: a short text by itself, and anything else by one file. That is the
 * one that `wanted` names, if it is among them, or else the largest that holds no symbols.
 */
export async function identityOf(
  files: readonly InputFile[],
  wanted?: TraceSource,
): Promise<TraceSource> {
  const symbols = new Set(files.filter(namesOnly));
  const bySize = files.toSorted(
    (a, b) =>
      Number(symbols.has(a)) - Number(symbols.has(b)) ||
      b.source.size - a.source.size ||
      (a.name < b.name ? -1 : 1),
  );
  const parts = bySize[0].name.split('/');
  const isFolder = files.length > 1 && parts.length > 1 && parts[0] !== '';
  const name = (isFolder ? parts[0] : parts[parts.length - 1]).slice(0, 255);
  for (const file of bySize) {
    if (wanted?.type !== 'file' || file.source.size !== wanted.size) continue;
    const identity = await fileIdentity(file, file === bySize[0] ? name : wanted.name);
    if (isSameSource(identity, wanted)) return identity;
  }
  const text = files.length === 1 ? shortText(files[0]) : undefined;
  return text === undefined ? fileIdentity(bySize[0], name) : { type: 'text', name, text };
}
