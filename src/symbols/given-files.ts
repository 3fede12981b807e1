/** The files that a user gave for names: binaries, debug files, kallsyms and JIT maps. */
import { decodeText } from '../base/text';
import type { ByteSource, InputFile } from '../trace/byte-source';
import { ElfFile, isElf, MAX_TABLE_BYTES } from './elf-file';
import { readElfSymbols } from './elf-symbols';
import { pidOfJitMap, readJitMap } from './jit-map';
import { isKallsyms, readKallsyms } from './kallsyms';
import type { SymbolFile } from './symbol-list';

const PROBE_BYTES = 4096;
/** `perf archive` and `~/.debug` keep a file as `PATH/BUILD_ID/elf`, beside others that name nothing. */
const IN_CACHE = /^(.*)\/([\da-f]{16,64})\/(elf|debug|vdso|kallsyms|probes)$/;

export type SymbolFileKind = 'elf' | 'kallsyms' | 'map';

export function symbolFileKind({ name, source }: InputFile): SymbolFileKind | undefined {
  const head = source.read(0, PROBE_BYTES);
  if (isElf(head)) return 'elf';
  if (pidOfJitMap(name) !== undefined) return 'map';
  return isKallsyms(decodeText(head)) ? 'kallsyms' : undefined;
}

export const isCacheClutter = ({ name }: InputFile) => IN_CACHE.exec(name)?.[3] === 'probes';

/** Undefined if it is damaged. */
function unlessDamaged<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

export const symbolText = (source: ByteSource) =>
  decodeText(source.read(0, Math.min(source.size, MAX_TABLE_BYTES)));

/** Only its headers are read until its names are needed. */
export class GivenFile {
  readonly name: string;
  /** The name, less the folders that a cache adds. */
  readonly path: string;
  readonly buildId: string | undefined;
  isDamaged = false;
  private readonly elf: ElfFile | undefined;
  private contents: SymbolFile | undefined;

  constructor(
    private readonly file: InputFile,
    readonly kind: SymbolFileKind,
  ) {
    const [, path, cachedId] = IN_CACHE.exec(file.name) ?? [];
    this.name = file.name;
    this.path = path ?? file.name.replace(/\.(xz|gz|zst|bz2|lz4)$/, '');
    this.elf = kind === 'elf' ? unlessDamaged(() => new ElfFile(file.source)) : undefined;
    this.isDamaged = kind === 'elf' && !this.elf;
    this.buildId = kind === 'elf' ? unlessDamaged(() => this.elf?.buildId) : cachedId;
  }

  /** Undefined if it is damaged. The first call decides whether it has unwind rules. */
  read(options: { unwinds: boolean }): SymbolFile | undefined {
    const { elf, kind, buildId } = this;
    if (this.contents || this.isDamaged) return this.contents;
    if (elf) this.contents = unlessDamaged(() => readElfSymbols(elf, options));
    else
      this.contents = {
        ...(kind === 'map' ? readJitMap : readKallsyms)(symbolText(this.file.source)),
        buildId,
      };
    this.isDamaged = !this.contents;
    return this.contents;
  }
}

export const givenFiles = (files: readonly InputFile[]) =>
  files.flatMap((file) => {
    const kind = symbolFileKind(file);
    return kind ? new GivenFile(file, kind) : [];
  });
