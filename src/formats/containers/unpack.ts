import { InputError, isInputError } from '../../base/input-error';
import { formatCount, plural } from '../../base/units';
import { sourceWindow, type ByteSource, type Host, type InputFile } from '../../trace/byte-source';
import { UnpackBudget } from '../compression/budget';
import type { Discard } from '../compression/codec';
import { containerOf, type Container } from './container-list';
import { joinSplitFiles } from './split-files';
import { isPlainText, soundParts, type ByteRange } from './sound-parts';

/** A .tar.gz is two levels. */
export const MAX_NESTING = 6;
export const MAX_ENTRIES = 20_000;
/** What macOS adds to folders and archives. */
const CLUTTER = /(^|\/)(__MACOSX\/|\._[^/]*$|\.DS_Store$)/;

export interface UnpackedFile extends InputFile {
  /** In a text, what follows each damaged block. */
  readonly afterDamage?: readonly ByteSource[];
}

export interface Unpacked {
  files: UnpackedFile[];
  /** What damaged blocks have cost, a sentence or two for each file. */
  damage: string[];
  /** The names of containers that were cut short. */
  cut: string[];
  /** Why some of the files given could not be unpacked. The recording may be among the rest. */
  refusals: string[];
}

class Unpacker {
  readonly cut: string[] = [];
  readonly damage: string[] = [];
  readonly refusals: string[] = [];
  private readonly endedByDamage = new Set<ByteSource>();
  private readonly budget: UnpackBudget;
  private entryCount = 0;

  constructor(
    private readonly host: Host,
    inputBytes: number,
  ) {
    this.budget = new UnpackBudget(inputBytes);
  }

  async expand(file: UnpackedFile, depth: number, onTaken?: (bytes: number) => void) {
    const container = containerOf(file.source);
    if (!container) return [file];
    if (depth === MAX_NESTING) {
      throw new InputError(`It nests more than ${MAX_NESTING} archives. Unpack it first.`);
    }
    const files: UnpackedFile[] = [];
    const entries = await this.entriesOf(file, container, onTaken);
    for (const entry of joinSplitFiles(entries.filter(isWanted))) {
      files.push(...(await this.expand(entry, depth + 1)));
    }
    return files;
  }

  /** All entries share one spill, since each costs a file descriptor or a Blob. */
  private async entriesOf(
    { name, source }: InputFile,
    container: Container,
    onTaken?: (bytes: number) => void,
  ): Promise<UnpackedFile[]> {
    const { extract } = await container.load();
    const spill = this.host.spill();
    const entries: { name: string; start: number; damaged: ByteRange[] }[] = [];
    let written = 0;
    const discard: Discard = (from, to) => void entries.at(-1)!.damaged.push([from, to]);
    const isWhole = await extract(source, {
      begin: (path) => {
        if (path !== undefined) this.countEntry();
        const inner = path === undefined ? name : `${name}/${path.replace(/^\.?\//, '')}`;
        entries.push({ name: inner, start: written, damaged: [] });
      },
      write(bytes) {
        written += bytes.length;
        spill.write(bytes);
      },
      discard,
      unpack: (decompress, start, size, write) => {
        const part = sourceWindow(source, start, size);
        const onPartTaken = (taken: number) => onTaken?.(start + taken);
        return this.budget.unpack(decompress, part, write, onPartTaken, discard);
      },
    });
    if (!isWhole && !this.endedByDamage.has(source)) this.cut.push(name);
    const all = spill.finish();
    return entries.flatMap(({ name, start, damaged }, index) => {
      const size = (entries[index + 1]?.start ?? written) - start;
      const file = { name, source: sourceWindow(all, start, size) };
      return damaged.length > 0 ? this.salvage(file, damaged, container) : file;
    });
  }

  private salvage(file: InputFile, damaged: ByteRange[], container: Container): UnpackedFile[] {
    const { name } = file;
    const [source, ...afterDamage] = soundParts(file.source, damaged);
    const cause = `${container.name} data is damaged`;
    if (source.size === 0) {
      this.refusals.push(
        `Cannot unpack ${name}. The ${cause}, and no part of it can be trusted. Copy the file again.`,
      );
      return [];
    }
    this.endedByDamage.add(source);
    const cost = isPlainText(source)
      ? 'Its lines there were left out.'
      : 'It was read as if it were cut short before the damage.';
    const places = damaged.length > 1 ? ` in ${plural(damaged.length, 'place')}` : '';
    this.damage.push(`In ${name} the ${cause}${places}. ${cost} Copy the file again.`);
    return [{ name, source, afterDamage }];
  }

  private countEntry(): void {
    if (++this.entryCount <= MAX_ENTRIES) return;
    throw new InputError(
      `It holds more than ${formatCount(MAX_ENTRIES)} files. Unpack it and open the trace itself.`,
    );
  }
}

const isWanted = ({ name }: InputFile) => !name.endsWith('/') && !CLUTTER.test(name);

/** Replaces each container, at any depth, by the files in it. */
export async function unpackAll(
  given: readonly InputFile[],
  host: Host,
  onProgress: (share: number) => void,
): Promise<Unpacked> {
  const total = given.reduce((sum, { source }) => sum + source.size, 0);
  const unpacker = new Unpacker(host, total);
  const files: UnpackedFile[] = [];
  const { refusals, damage } = unpacker;
  let done = 0;
  for (const file of given.length === 1 ? given : joinSplitFiles(given.filter(isWanted))) {
    try {
      files.push(
        ...(await unpacker.expand(file, 0, (taken) => onProgress((done + taken) / total))),
      );
    } catch (error) {
      if (!isInputError(error)) throw error;
      refusals.push(`Cannot unpack ${file.name}. ${error.message}`);
    }
    done += file.source.size;
  }
  return { files, damage, cut: [...new Set(unpacker.cut)], refusals };
}
