/** Looks on this computer for the files that name a recording's frames. A recording's paths cannot be trusted. */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { buildIdInNotes } from '../symbols/elf-file';
import { GivenFile, symbolFileKind } from '../symbols/given-files';
import { readKallsyms } from '../symbols/kallsyms';
import type { SymbolFile } from '../symbols/symbol-list';
import { isSameBuild, type SymbolFinder, type WantedFile } from '../symbols/wanted';
import { KERNEL_FILE } from '../trace/stacks';
import { sourceOfDescriptor } from './node-host';

const DEBUG_FOLDER = '/usr/lib/debug';
const JIT_MAP = /^\/tmp\/perf-\d+\.map$/;
const { O_RDONLY, O_NONBLOCK, O_NOFOLLOW } = fs.constants;

/** A file that is missing or forbidden only leaves frames unnamed. */
function unlessRefused<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === undefined) throw error;
    return undefined;
  }
}

/** Only a plain file is opened, since opening a device or a pipe can act or block. */
function readIf(
  name: string,
  wanted: WantedFile,
  fits: (file: GivenFile, stats: fs.Stats) => boolean,
): SymbolFile[] {
  const contents = unlessRefused(() => {
    if (!fs.statSync(name).isFile()) return undefined;
    const descriptor = fs.openSync(
      name,
      O_RDONLY | O_NONBLOCK | (JIT_MAP.test(name) ? O_NOFOLLOW : 0),
    );
    try {
      const stats = fs.fstatSync(descriptor);
      const input = { name, source: sourceOfDescriptor(descriptor, stats.size) };
      const kind = stats.isFile() ? symbolFileKind(input) : undefined;
      const file = kind && new GivenFile(input, kind);
      return file && fits(file, stats) ? file.read(wanted) : undefined;
    } finally {
      fs.closeSync(descriptor);
    }
  });
  return contents ? [contents] : [];
}

const isOwnMachine = ({ host, kernel }: WantedFile) =>
  host === os.hostname() && kernel === os.release();

/** The first binary and the first debug file that have the build id. */
function withBuildId(wanted: WantedFile, buildId: string, recordedPaths: string[]): SymbolFile[] {
  if (!/^[\da-f]{16,64}$/.test(buildId)) return [];
  // perf pads a short id with zeros.
  const linked = (folder: string) =>
    [buildId, buildId.replace(/(0{8})+$/, '')].map((id) =>
      path.join(folder, '.build-id', id.slice(0, 2), id.slice(2)),
    );
  const cached = linked(path.join(os.homedir(), '.debug'));
  const first = (names: string[]) => {
    for (const name of names) {
      const found = readIf(
        name,
        wanted,
        (file) => file.kind === 'elf' && isSameBuild(file.buildId, buildId),
      );
      if (found.length > 0) return found;
    }
    return [];
  };
  return [
    ...first([
      ...cached.flatMap((entry) => [`${entry}/elf`, `${entry}/vdso`, entry]),
      ...recordedPaths,
    ]),
    ...first([
      ...cached.map((entry) => `${entry}/debug`),
      ...linked(DEBUG_FOLDER).map((entry) => `${entry}.debug`),
      ...recordedPaths.flatMap((name) => [
        `${DEBUG_FOLDER}${name}.debug`,
        DEBUG_FOLDER + name,
        `${name}.debug`,
      ]),
    ]),
  ];
}

function kernelFiles(wanted: WantedFile): SymbolFile[] {
  const { buildId = '', kernel = '' } = wanted;
  const notes = unlessRefused(() => fs.readFileSync('/sys/kernel/notes'));
  const runningId =
    notes &&
    buildIdInNotes(
      new DataView(notes.buffer, notes.byteOffset, notes.length),
      os.endianness() === 'LE',
    );
  const isRunning = buildId ? isSameBuild(runningId, buildId) : isOwnMachine(wanted);
  const cachedName = path.join(os.homedir(), '.debug', KERNEL_FILE, buildId, 'kallsyms');
  const cached = /^[\da-f]+$/.test(buildId)
    ? readIf(cachedName, wanted, ({ kind }) => kind === 'kallsyms')
    : [];
  if (cached.length > 0) return cached;
  const running = isRunning
    ? unlessRefused(() => readKallsyms(fs.readFileSync('/proc/kallsyms', 'utf8')))
    : undefined;
  if (running?.symbols.starts.length) return [{ ...running, buildId: runningId }];
  return withBuildId(wanted, buildId, [`/boot/vmlinux-${path.basename(kernel)}`]);
}

export const findSymbols = ((wanted) => {
  if (wanted.path === KERNEL_FILE) return kernelFiles(wanted);
  const paths = path.isAbsolute(wanted.path) ? [wanted.path] : [];
  if (wanted.buildId !== undefined) return withBuildId(wanted, wanted.buildId, paths);
  if (!isOwnMachine(wanted) || paths.length === 0) return [];
  if (JIT_MAP.test(wanted.path)) return readIf(wanted.path, wanted, ({ kind }) => kind === 'map');
  // With no build id, only the very file that was mapped will do.
  const [binary] = readIf(
    wanted.path,
    wanted,
    ({ kind }, { ino }) => kind === 'elf' && ino === wanted.inode,
  );
  return binary?.buildId ? withBuildId(wanted, binary.buildId, paths) : binary ? [binary] : [];
}) satisfies SymbolFinder;
