/** Puts together what `split` cut in the middle of a line or a record. */
import { joined } from '../../base/bytes';
import type { ByteSource, InputFile } from '../../trace/byte-source';
import { serialOf } from '../file-names';
import { FORMATS } from '../format-list';
import { HEAD_BYTES } from '../format';
import { hasMagic } from '../magic';
import { containerOf } from './container-list';
import { isPlainText } from './sound-parts';

export function concatenated(sources: readonly ByteSource[]): ByteSource {
  let size = 0;
  const parts = sources.map((source) => ({ source, start: (size += source.size) - source.size }));
  const read = (offset: number, length: number) => {
    const end = Math.min(offset + length, size);
    const slices = parts
      .filter(({ source, start }) => start < end && start + source.size > offset)
      .map(({ source, start }) => {
        const from = Math.max(offset - start, 0);
        return source.read(from, Math.min(end - start, source.size) - from);
      });
    return slices.length === 1 ? slices[0] : joined(slices);
  };
  return { size, read, borrow: read };
}

/** As tracefs, `trace-cmd report` and `perf script --header` begin. */
export const hasTextHeader = (source: ByteSource) =>
  ['# tracer:', 'cpus=', '# ========'].some((start) => hasMagic(source.read(0, 16), start));

export const endsLine = (source: ByteSource) => hasMagic(source.read(source.size - 1, 1), '\n');

const startsBinaryFile = (file: InputFile) =>
  containerOf(file.source) !== undefined ||
  (!isPlainText(file.source) &&
    FORMATS.some(({ probe }) => probe(file.source.read(0, HEAD_BYTES), file)));

/** Text that is cut between lines is left to `pieces/`, since two whole texts look the same. */
function continues(parts: readonly InputFile[], next: InputFile): boolean {
  const [first] = parts;
  const last = parts.at(-1)!;
  // `split -n` shares the remainder out, so its parts differ by a byte.
  if (last.source.size === 0 || Math.abs(last.source.size - first.source.size) > 1) return false;
  if (next.source.size > first.source.size + parts.length + 1) return false;
  if (startsBinaryFile(first)) return !startsBinaryFile(next);
  const isText = isPlainText(first.source) && isPlainText(next.source);
  return isText && !endsLine(last.source) && !hasTextHeader(next.source);
}

/** A joined file takes the place of its first part, and is named `first+last suffix`. */
export function joinSplitFiles<File extends InputFile>(
  files: readonly File[],
): (File | InputFile)[] {
  const serials = files.flatMap((file) => {
    const serial = serialOf(file);
    return serial?.isFromSplit ? { file, ...serial } : [];
  });
  serials.sort((a, b) => a.stem.localeCompare(b.stem) || a.number - b.number);
  const runs = new Map<InputFile, InputFile[]>();
  const later = new Set<InputFile>();
  let parts: InputFile[] = [];
  serials.forEach(({ file, stem, number }, index) => {
    const before = serials[index - 1];
    if (before?.stem === stem && before.number === number - 1 && continues(parts, file)) {
      parts.push(file);
      later.add(file);
    } else runs.set(file, (parts = [file]));
  });
  return files
    .filter((file) => !later.has(file))
    .map((file) => {
      const run = runs.get(file) ?? [];
      if (run.length < 2) return file;
      const name = `${file.name}+${serialOf(run.at(-1)!)!.suffix}`;
      return { name, source: concatenated(run.map(({ source }) => source)) };
    });
}
