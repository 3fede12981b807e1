import fs from 'node:fs';
import path from 'node:path';
import { InputError } from '../base/input-error';
import { formatBytes, formatCount } from '../base/units';
import type { ByteSource, InputFile } from '../trace/byte-source';
import { nodeHost, sourceOfDescriptor } from './node-host';

const MAX_FILES = 10_000;
/** Stops a pipe or a device that never ends from filling the disk. */
const MAX_PIPED_BYTES = 32 * 2 ** 30;
const STDIN = '-';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EACCES: 'permission is denied. A recording made with sudo belongs to root: chown it',
  EISDIR: 'it is a folder',
  EMFILE: 'too many files are open. Name fewer, or raise ulimit -n',
};

/** Runs a file operation, and turns the system's refusal into ours. */
export function withFile<T>(name: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === undefined) throw error;
    throw new InputError(`Cannot read ${name}: ${CAUSES[code] ?? message}.`);
  }
}

/** The paths given, with each folder replaced by the files under it. */
export function listFiles(paths: readonly string[], most = MAX_FILES): string[] {
  const files: string[] = [];
  const visit = (name: string, isFolder: boolean) => {
    if (files.length === most) {
      throw new InputError(
        `There are more than ${formatCount(most)} files here. Name the trace itself.`,
      );
    }
    if (!isFolder) return void files.push(name);
    for (const entry of withFile(name, () => fs.readdirSync(name, { withFileTypes: true }))) {
      const child = path.join(name, entry.name);
      const isFile = withFile(child, () => fs.statSync(child, { throwIfNoEntry: false }))?.isFile();
      if (isFile || entry.isDirectory()) visit(child, !isFile);
    }
  };
  for (const name of paths) {
    visit(name, name !== STDIN && withFile(name, () => fs.statSync(name)).isDirectory());
  }
  if (files.length === 0 && paths.length > 0)
    throw new InputError(`${paths[0]} is an empty folder.`);
  return files;
}

function sourceOf(name: string, descriptor: number, maxBytes?: number): ByteSource {
  const check = (size: number, limit = Infinity) => {
    if (size > limit)
      throw new InputError(`${name} is larger than the limit of ${formatBytes(limit)}.`);
  };
  const stats = fs.fstatSync(descriptor);
  check(stats.size, maxBytes);
  if (stats.isFile() && stats.size > 0) return sourceOfDescriptor(descriptor, stats.size);
  // A pipe cannot seek, and files such as /proc/kallsyms claim to be empty.
  const spill = nodeHost.spill();
  const chunk = new Uint8Array(1 << 20);
  for (let size = 0, length; (length = fs.readSync(descriptor, chunk)) > 0;) {
    check((size += length), maxBytes ?? MAX_PIPED_BYTES);
    spill.write(chunk.subarray(0, length));
  }
  return spill.finish();
}

export function openFile(given: string, maxBytes?: number): InputFile {
  const name = given === STDIN ? 'standard input' : given.replaceAll(path.sep, '/');
  return withFile(name, () => {
    const descriptor = given === STDIN ? 0 : fs.openSync(given, 'r');
    return { name, source: sourceOf(name, descriptor, maxBytes) };
  });
}

export function openFiles(paths: readonly string[]): InputFile[] {
  return listFiles(paths).map((name) => openFile(name));
}

export const outsideLinkMessage = (link: string) =>
  `Left out ${link}: it is a link that leads out of its folder. Name it to have it served.`;

/** Compares the file that was opened, so that a link cannot be swapped after the check. */
function liesWithin(folder: string, name: string, descriptor: number): boolean {
  const real = fs.realpathSync(name);
  const [opened, found] = [fs.fstatSync(descriptor), fs.lstatSync(real)];
  const isSame = opened.dev === found.dev && opened.ino === found.ino;
  return isSame && real.startsWith(path.join(fs.realpathSync(folder), path.sep));
}

/** Like `openFiles`, without the links that lead out of a folder: someone else may have made them. */
export function openFilesToServe(paths: readonly string[]) {
  const files: InputFile[] = [];
  const outsideLinks: string[] = [];
  const listed = listFiles(paths);
  const folders = paths.filter((name) => name !== STDIN && fs.statSync(name).isDirectory());
  const named = new Set(paths);
  for (const name of listed) {
    if (named.has(name)) {
      files.push(openFile(name));
      continue;
    }
    withFile(name, () => {
      const descriptor = fs.openSync(name, 'r');
      if (folders.some((folder) => liesWithin(folder, name, descriptor))) {
        files.push({ name: name.replaceAll(path.sep, '/'), source: sourceOf(name, descriptor) });
      } else {
        fs.closeSync(descriptor);
        outsideLinks.push(name);
      }
    });
  }
  if (files.length === 0 && outsideLinks.length > 0) {
    throw new InputError(outsideLinkMessage(outsideLinks[0]));
  }
  return { files, outsideLinks };
}
