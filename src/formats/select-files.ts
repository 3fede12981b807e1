import { isCacheClutter, symbolFileKind } from '../symbols/given-files';
import type { InputFile } from '../trace/byte-source';
import { isBackup } from './file-names';
import { HEAD_BYTES, type Format } from './format';
import { FORMATS } from './format-list';
import { hasMagic } from './magic';

export interface Claimed {
  file: InputFile;
  format: Format;
}

export interface Selection {
  /** The recording, then its companions; empty if no file is of a known format. */
  toRead: Claimed[];
  /** Recordings that lost to the one chosen. */
  rivals: Claimed[];
  unclaimed: InputFile[];
  /** Those that only name addresses. */
  symbolFiles: InputFile[];
}

/** LTTng's index files repeat what the packets say. */
const CTF_INDEX = '\xc1\xf1\xdc\xc1';

/** Binary formats come first in the list, and keep more than text does. */
function bestFirst(a: Claimed, b: Claimed): number {
  return (
    FORMATS.indexOf(a.format) - FORMATS.indexOf(b.format) ||
    Number(isBackup(a.file)) - Number(isBackup(b.file)) ||
    b.file.source.size - a.file.source.size
  );
}

export function selectFiles(files: readonly InputFile[]): Selection {
  const claimed: Claimed[] = [];
  const unclaimed: InputFile[] = [];
  const symbolFiles = files.filter(symbolFileKind);
  const symbolSet = new Set(symbolFiles);
  for (const file of files.filter((each) => !symbolSet.has(each) && !isCacheClutter(each))) {
    const head = file.source.read(0, HEAD_BYTES);
    const format = FORMATS.find(({ probe }) => probe(head, file));
    if (format) claimed.push({ file, format });
    else if (files.length === 1 || !hasMagic(head, CTF_INDEX)) unclaimed.push(file);
  }
  claimed.sort(bestFirst);
  const recordings = claimed.filter(({ format }) => !format.companion);
  const toRead = [...recordings.slice(0, 1), ...claimed.filter(({ format }) => format.companion)];
  return { toRead, rivals: recordings.slice(1), unclaimed, symbolFiles };
}
