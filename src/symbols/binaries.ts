import { FIRST_LINKED_SPACE, type Address, type Mapping } from '../trace/stacks';
import type { Notice, Trace } from '../trace/trace';
import type { GivenFile } from './given-files';
import { contentsOf, matchGiven } from './match-given';
import type { Segment, SymbolFile } from './symbol-list';
import { isAnonymous, jitMapPath, type WantedFile } from './wanted';

const PAGE_BYTES = 4096;

const floorToPage = (address: number) => Math.floor(address / PAGE_BYTES) * PAGE_BYTES;

/** What to add to an address in the mapping, to get the one that the segment was linked at. */
function biasOf(mapping: Mapping, { offset, address, size }: Segment): number | undefined {
  const length = mapping.end - mapping.start;
  if (offset === undefined) {
    const fills =
      Math.ceil((address + size) / PAGE_BYTES) * PAGE_BYTES - floorToPage(address) === length;
    return fills ? floorToPage(address) - mapping.start : undefined;
  }
  const overlaps = mapping.fileOffset < offset + size && offset < mapping.fileOffset + length;
  return overlaps ? mapping.fileOffset - mapping.start + address - offset : undefined;
}

/** The files for one mapping: a binary and perhaps its debug file, or a JIT map. */
export interface Binary {
  files: SymbolFile[];
  bias: Address;
}

export const wantedKey = ({ path, buildId }: WantedFile) => `${path}\0${buildId ?? ''}`;

export function wantedFileOf(
  { stacks, facts: { host, kernel } }: Trace,
  mapping: Mapping,
): WantedFile {
  const path = isAnonymous(mapping.path) ? jitMapPath(mapping) : mapping.path;
  const buildId = mapping.buildId ?? stacks.buildIds.get(path);
  const mapped = { offset: mapping.fileOffset, size: mapping.end - mapping.start };
  return {
    path,
    buildId,
    inode: mapping.inode,
    mapped,
    host,
    kernel,
    unwinds: stacks.copies.space.length > 0,
  };
}

/** Picks the files that name each mapping. */
export class Binaries {
  /** The given files that some mapping takes its names from. */
  readonly used = new Set<GivenFile>();
  private readonly refusals = new Set<string>();
  private readonly matchedByName = new Set<string>();
  private readonly byMapping = new Map<Mapping, Binary | undefined>();

  /** `found` is by `wantedKey`. */
  constructor(
    private readonly trace: Trace,
    private readonly given: readonly GivenFile[],
    private readonly found: ReadonlyMap<string, SymbolFile[]>,
  ) {}

  get notices(): Notice[] {
    const refusals = Array.from(this.refusals, (message) => ({ kind: 'symbols-refused', message }));
    const message = `The recording has no build id for ${[...this.matchedByName].join(', ')}. The files that were given were matched by name and size, so their names are right only if they are the same builds.`;
    return [
      ...refusals,
      ...(this.matchedByName.size > 0 ? [{ kind: 'symbols-by-name', message }] : []),
    ];
  }

  of(mapping: Mapping): Binary | undefined {
    if (!this.byMapping.has(mapping)) this.byMapping.set(mapping, this.choose(mapping));
    return this.byMapping.get(mapping);
  }

  private choose(mapping: Mapping): Binary | undefined {
    const wanted = wantedFileOf(this.trace, mapping);
    const match = matchGiven(this.given, wanted);
    const files = [...contentsOf(match, wanted), ...(this.found.get(wantedKey(wanted)) ?? [])];
    if (files.length === 0 && match.refusal) this.refusals.add(match.refusal);
    // A binary's own segments say more than its debug file's.
    const segments = files
      .flatMap((file) => file.segments)
      .sort((a, b) => Number(a.offset === undefined) - Number(b.offset === undefined));
    const isAbsolute = isAnonymous(mapping.path) || mapping.space <= FIRST_LINKED_SPACE;
    const bias = isAbsolute
      ? 0
      : segments.map((segment) => biasOf(mapping, segment)).find((each) => each !== undefined);
    if (bias === undefined || files.length === 0) return undefined;
    for (const file of match.files) if (!file.isDamaged) this.used.add(file);
    if (files.every(({ isMatchedByName }) => isMatchedByName)) this.matchedByName.add(wanted.path);
    // A debug file has the most names.
    return { files: files.sort((a, b) => b.symbols.starts.length - a.symbols.starts.length), bias };
  }
}
