import { InputError, isInputError } from '../../base/input-error';
import { formatCount } from '../../base/units';
import { sourceWindow, type Host, type InputFile } from '../../trace/byte-source';
import { UnpackBudget } from '../compression/budget';
import { CONTAINERS, type Container } from './container-list';

/** A .tar.gz is two levels. */
export const MAX_NESTING = 6;
export const MAX_ENTRIES = 20_000;
const MAGIC_BYTES = 512;
/** What macOS adds to folders and archives. */
const CLUTTER = /(^|\/)(__MACOSX\/|\._[^/]*$|\.DS_Store$)/;

export interface Unpacked {
  files: InputFile[];
  /** The names of containers that were cut short. */
  cut: string[];
  /** Why some of the files given could not be unpacked. The recording may be among the rest. */
  refusals: string[];
}

class Unpacker {
  readonly cut: string[] = [];
  private readonly budget: UnpackBudget;
  private entryCount = 0;

  constructor(
    private readonly host: Host,
    inputBytes: number,
  ) {
    this.budget = new UnpackBudget(inputBytes);
  }

  async expand(file: InputFile, depth: number, onTaken?: (bytes: number) => void) {
    const head = file.source.read(0, MAGIC_BYTES);
    const container = CONTAINERS.find(({ probe }) => probe(head));
    if (!container) return [file];
    if (depth === MAX_NESTING) {
      throw new InputError(`It nests more than ${MAX_NESTING} archives. Unpack it first.`);
    }
    const files: InputFile[] = [];
    for (const entry of await this.entriesOf(file, container, onTaken)) {
      if (isWanted(entry)) files.push(...(await this.expand(entry, depth + 1)));
    }
    return files;
  }

  /** All entries share one spill, since each costs a file descriptor or a Blob. */
  private async entriesOf(
    { name, source }: InputFile,
    container: Container,
    onTaken?: (bytes: number) => void,
  ): Promise<InputFile[]> {
    const { extract } = await container.load();
    const spill = this.host.spill();
    const entries: { name: string; start: number }[] = [];
    let written = 0;
    const isWhole = await extract(source, {
      begin: (path) => {
        if (path !== undefined) this.countEntry();
        const inner = path === undefined ? name : `${name}/${path.replace(/^\.?\//, '')}`;
        entries.push({ name: inner, start: written });
      },
      write(bytes) {
        written += bytes.length;
        spill.write(bytes);
      },
      unpack: (decompress, start, size, write) =>
        this.budget.unpack(decompress, sourceWindow(source, start, size), write, (taken) =>
          onTaken?.(start + taken),
        ),
    });
    if (!isWhole) this.cut.push(name);
    const all = spill.finish();
    return entries.map(({ name, start }, index) => ({
      name,
      source: sourceWindow(all, start, (entries[index + 1]?.start ?? written) - start),
    }));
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
  const files: InputFile[] = [];
  const refusals: string[] = [];
  let done = 0;
  for (const file of given.length === 1 ? given : given.filter(isWanted)) {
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
  return { files, cut: [...new Set(unpacker.cut)], refusals };
}
