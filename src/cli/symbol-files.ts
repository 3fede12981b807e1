import fs from 'node:fs';
import { InputError } from '../base/input-error';
import { unpackAll } from '../formats/containers/unpack';
import { givenFiles, type GivenFile } from '../symbols/given-files';
import type { InputFile } from '../trace/byte-source';
import { listFiles, openFile, withFile } from './input-files';
import { nodeHost, sourceOfDescriptor } from './node-host';

/** A folder such as a sysroot may hold more files than can be open at once, so each read opens its file. */
function closedFile(name: string): InputFile {
  const { size } = fs.statSync(name);
  const read = (offset: number, length: number) =>
    withFile(name, () => {
      const descriptor = fs.openSync(name, 'r');
      try {
        return sourceOfDescriptor(descriptor, size).read(offset, length);
      } finally {
        fs.closeSync(descriptor);
      }
    });
  return { name, source: { size, read, borrow: read } };
}

const MAX_FOLDER_FILES = 200_000;

function isReadable(name: string): boolean {
  try {
    fs.accessSync(name, fs.constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

/** What `--symbols` names: files, archives and folders. Archives within a folder are left packed. */
export async function openSymbolFiles(paths: readonly string[] = []): Promise<GivenFile[]> {
  const all: GivenFile[][] = [];
  for (const name of paths) {
    const isFolder = withFile(name, () => fs.statSync(name)).isDirectory();
    const { files, refusals } = isFolder
      ? {
          files: listFiles([name], MAX_FOLDER_FILES).filter(isReadable).map(closedFile),
          refusals: [],
        }
      : await unpackAll([openFile(name)], nodeHost, () => {});
    const found = givenFiles(files);
    if (found.length === 0)
      throw new InputError(
        refusals.at(0) ?? `${name} holds no ELF file, kallsyms or perf-PID.map.`,
      );
    all.push(found);
  }
  return all.flat();
}
