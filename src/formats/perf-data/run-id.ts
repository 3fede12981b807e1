import type { InputFile } from '../../trace/byte-source';
import { readHeader } from './header';

const FILE_HEADER_BYTES = 104;
const COMPARED_BYTES = 4096;

/** The files of one `perf record --switch-output` list the same event ids, which a boot never reuses. */
export function runIdOf(file: InputFile): string | undefined {
  const { command, dataStart } = readHeader(file);
  if (!command.some((word) => word.startsWith('--switch-output'))) return undefined;
  const length = Math.min(dataStart - FILE_HEADER_BYTES, COMPARED_BYTES);
  return [...command, ...file.source.read(FILE_HEADER_BYTES, length)].join(' ');
}
