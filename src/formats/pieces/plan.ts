import { isInputError } from '../../base/input-error';
import type { ByteSource, InputFile } from '../../trace/byte-source';
import type { TraceSink } from '../../trace/sink';
import { fromNextLine, isPlainText } from '../containers/sound-parts';
import { concatenated, endsLine, hasTextHeader } from '../containers/split-files';
import type { UnpackedFile } from '../containers/unpack';
import { isBackup, serialOf } from '../file-names';
import type { Claimed } from '../select-files';
import { areOfOtherCpus, belongTogether, isSeamless, overlap, type Piece } from './links';
import { survey } from './survey';

const MAX_PIECES = 1000;
/** A survey costs a whole read, so files with unrelated names get one only if they are small. */
const MAX_UNNAMED_BYTES = 64 << 20;

/** One call of the reader. */
export interface Step {
  file: InputFile;
  /** The CPUs whose events are missing just before it. */
  gapCpus: readonly number[];
}

export interface Plan {
  steps: Step[];
  /** The files that the steps are made of. */
  files: InputFile[];
  /** How often time is missing between those files. */
  gapCount: number;
}

type Read = (file: InputFile, sink: TraceSink) => Promise<string>;

const partsOf = ({ source, afterDamage = [] }: UnpackedFile) => [source, ...afterDamage];

function candidates({ file }: Claimed, rivals: readonly InputFile[]): InputFile[] {
  const files = [file, ...rivals.filter((rival) => !isBackup(rival))];
  const bytes = files.reduce((sum, { source }) => sum + source.size, 0);
  const stem = serialOf(file)?.stem;
  const isInSeries = (other: InputFile) => stem !== undefined && serialOf(other)?.stem === stem;
  return files
    .filter((other) => other === file || bytes <= MAX_UNNAMED_BYTES || isInSeries(other))
    .slice(0, MAX_PIECES);
}

async function pieceOf(file: InputFile, { format }: Claimed, read: Read) {
  const whole = { name: file.name, source: concatenated(partsOf(file)) };
  try {
    const found = await survey((sink) => read(whole, sink));
    return found && { ...found, file, runId: (await format.loadRunId?.())?.runIdOf(file) };
  } catch (error) {
    if (isInputError(error)) return undefined;
    throw error;
  }
}

/** All that can be reached from `start`, by time. */
function groupOf(start: Piece, others: readonly Piece[]): Piece[] {
  const group = new Set([start]);
  for (const member of group) {
    for (const piece of others) {
      if (group.has(piece) || !belongTogether(member, piece)) continue;
      if (![...group].some((known) => overlap(known, piece))) group.add(piece);
    }
  }
  return [...group].sort((a, b) => Number(a.first - b.first) || Number(a.last - b.last));
}

/** Lines with no header of their own are read as one text with those before, which may set their dialect. */
const isBareText = (source: ByteSource) =>
  isPlainText(source) &&
  !hasTextHeader(source) &&
  /^[^<{]|^<(idle|\.\.\.)>/.test(String.fromCharCode(...source.read(0, 8)));

function planOf(group: readonly Piece[]): Plan {
  const allCpus = [...new Set(group.flatMap(({ cpus }) => [...cpus.keys()]))];
  const isPerCpu = group.every(({ cpus }) => cpus.size === 1);
  const runs: { name: string; sources: ByteSource[]; gapCpus: number[] }[] = [];
  let gapCount = 0;
  group.forEach((piece, index) => {
    const { name } = piece.file;
    const cpus = isPerCpu ? [...piece.cpus.keys()] : allCpus;
    const before = group
      .slice(0, index)
      .findLast((other) => (isPerCpu ? other.cpus.has(cpus[0]) : !areOfOtherCpus(other, piece)));
    const isGap = before !== undefined && !isSeamless(before, piece);
    const [source, ...afterDamage] = partsOf(piece.file);
    if (isGap) {
      gapCount++;
      const startsInLine = isBareText(source) && !endsLine(before.file.source);
      runs.push({ name, sources: [startsInLine ? fromNextLine(source) : source], gapCpus: cpus });
    } else if (
      before &&
      before === group[index - 1] &&
      isBareText(source) &&
      endsLine(before.file.source)
    ) {
      runs.at(-1)!.sources.push(source);
    } else runs.push({ name, sources: [source], gapCpus: [] });
    for (const part of afterDamage) runs.push({ name, sources: [part], gapCpus: cpus });
  });
  const steps = runs.map(({ name, sources, gapCpus }) => ({
    file: { name, source: concatenated(sources) },
    gapCpus,
  }));
  return { steps, files: group.map(({ file }) => file), gapCount };
}

/** How to read the recording with those of `rivals`, files of its format, that are pieces of it. */
export async function planPieces(recording: Claimed, rivals: readonly InputFile[], read: Read) {
  const [file, ...others] = candidates(recording, rivals);
  const isDamaged = partsOf(file).length > 1;
  const start = (others.length > 0 || isDamaged) && (await pieceOf(file, recording, read));
  if (!start) return undefined;
  const pieces: Piece[] = [];
  for (const other of others) {
    const piece = await pieceOf(other, recording, read);
    if (piece) pieces.push(piece);
  }
  const group = groupOf(start, pieces);
  return group.length > 1 || isDamaged ? planOf(group) : undefined;
}
