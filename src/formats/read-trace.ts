import { InputError, isInputError, SymbolsOnlyError } from '../base/input-error';
import { isOutOfMemory, isTooLarge } from '../base/load-limits';
import { plural } from '../base/units';
import { symbolFileKind } from '../symbols/given-files';
import type { Host, InputFile } from '../trace/byte-source';
import { EventFilter, type LoadFilter } from '../trace/load-filter';
import { TraceSink } from '../trace/sink';
import type { Notice, Trace } from '../trace/trace';
import { unpackAll, type Unpacked } from './containers/unpack';
import { listNames } from './file-names';
import { checkFilter, filterNotice, KEEP_NOTHING, eventFilterFor } from './filtering';
import type { ReaderInput } from './format';
import type { Helpers } from './helpers';
import { JoinedSink } from './pieces/joined-sink';
import type { Plan } from './pieces/plan';
import { selectFiles, type Claimed, type Selection } from './select-files';

export interface LoadProgress {
  phase: 'unpacking' | 'reading' | 'analysing';
  /** From 0 to 1, within the phase. */
  share: number;
  events: number;
}

export interface ReadOptions {
  host: Host;
  onProgress?: (progress: LoadProgress) => void;
  chunkBytes?: number;
  helpers?: Helpers;
  filter?: LoadFilter;
  /** More events than this, after the filter, are refused with a TooLargeError. */
  maxEvents?: number;
}

const PROGRESS_STEP = 0.01;
const SYMBOL_FILES = {
  elf: 'an ELF program, library or core dump',
  kallsyms: 'a list of kernel symbols (kallsyms)',
  map: 'a map of generated code',
};

function throttled(onProgress: ReadOptions['onProgress']) {
  let last: LoadProgress | undefined;
  return (next: LoadProgress) => {
    if (next.phase === last?.phase && Math.abs(next.share - last.share) < PROGRESS_STEP) return;
    last = next;
    onProgress?.(next);
  };
}

/** Reads one recording and its companions. Files that only name addresses are passed on. */
export async function readTrace(
  files: readonly InputFile[],
  options: ReadOptions,
): Promise<Trace & Pick<Selection, 'symbolFiles'>> {
  const { host, onProgress, chunkBytes = 1 << 22, helpers, maxEvents } = options;
  checkFilter(options.filter ?? {});
  const report = throttled(onProgress);
  const unpacked = await unpackAll(files, host, (share) =>
    report({ phase: 'unpacking', share, events: 0 }),
  );
  const selection = await namingDamage(unpacked, () => select(unpacked));
  const filter = selection.toRead[0].format.isFinished ? {} : (options.filter ?? {});
  const plan = await planOf(selection, { host, chunkBytes });
  const pass = async (eventFilter: EventFilter | undefined, [start, end]: [number, number]) => {
    const onRead = (share: number, events: number) =>
      report({ phase: 'reading', share: start + share * (end - start), events });
    const sinkOptions = { onProgress: onRead, eventFilter, maxEvents };
    const sink = plan ? new JoinedSink(plan.steps, sinkOptions) : new TraceSink(sinkOptions);
    reportUnpacking(unpacked, sink);
    const read = () => readSelection(selection, plan, { sink, host, chunkBytes, helpers });
    return { sink, format: await namingDamage(unpacked, read) };
  };

  // A range counts from the earliest event, which may be anywhere in the file.
  const hasRange = filter.fromSeconds !== undefined || filter.toSeconds !== undefined;
  const survey = hasRange ? new EventFilter(KEEP_NOTHING) : undefined;
  if (survey) await pass(survey, [0, 0.5]);
  const eventFilter = eventFilterFor(filter, survey);
  const { sink, format } = await pass(eventFilter, [survey ? 0.5 : 0, 1]);
  if (eventFilter) {
    sink.notice(filterNotice(filter, eventFilter, sink));
    sink.facts.schedulerOnly = filter.schedulerOnly;
  }
  return { ...sink.finish(format), symbolFiles: selection.symbolFiles };
}

function reportUnpacking({ refusals, damage, cut }: Unpacked, sink: TraceSink): void {
  for (const message of refusals) sink.notice({ kind: 'unused-files', message });
  for (const message of damage) sink.notice({ kind: 'skipped-blocks', message });
  for (const name of cut) {
    sink.notice({
      kind: 'truncated',
      message: `${name} is cut short. It was unpacked up to the cut.`,
    });
  }
}

/** A container that is cut or damaged is the likelier cause of a refusal, so it is named first. */
async function namingDamage<T>({ cut, damage }: Unpacked, run: () => Promise<T>): Promise<T> {
  try {
    return await run();
  } catch (error) {
    const cause = damage.at(0) ?? (cut.length > 0 && `${cut[0]} is cut short: copy it again.`);
    if (!isInputError(error) || isTooLarge(error) || !cause) throw error;
    throw new InputError(`${cause} ${error.message}`, { command: error.command });
  }
}

async function select({ files, refusals }: Unpacked): Promise<Selection> {
  const selection = selectFiles(files);
  if (selection.toRead.length > 0) return selection;
  if (refusals.length > 0) throw new InputError(refusals[0]);
  if (selection.symbolFiles.length > 0) {
    throw new SymbolsOnlyError(
      `${selection.symbolFiles[0].name} is ${SYMBOL_FILES[symbolFileKind(selection.symbolFiles[0])!]}, which only names the addresses in a recording. Open it together with its perf.data or trace.dat.`,
    );
  }
  if (selection.unclaimed.length === 0) {
    throw new InputError('There is no file to read in what was given.');
  }
  const { describeForeign } = await import('./foreign-files');
  throw new InputError(describeForeign(selection.unclaimed));
}

/** Undefined for a recording in one piece, or one whose reader joins its files. */
async function planOf(
  { toRead: [recording], rivals }: Selection,
  input: Pick<ReaderInput, 'host' | 'chunkBytes'>,
): Promise<Plan | undefined> {
  const { format } = recording;
  const alike = rivals.filter((rival) => rival.format === format).map(({ file }) => file);
  if (format.joins || (alike.length === 0 && !('afterDamage' in recording.file))) return undefined;
  const { planPieces } = await import('./pieces/plan');
  return planPieces(recording, alike, (file, sink) =>
    readFile({ file, format }, { ...input, sink, others: [] }),
  );
}

function joinedNotice({ files, gapCount }: Plan): Notice {
  const gaps =
    gapCount > 0
      ? ` In ${plural(gapCount, 'place')} one does not go on where the last ended, and that time is shown as a gap.`
      : '';
  const message = `Joined ${files.length} files as pieces of one recording: ${listNames(files)}.${gaps}`;
  return { kind: 'joined-files', message };
}

/** Returns the recording's format. */
async function readSelection(
  { toRead, rivals: allRivals, unclaimed }: Selection,
  plan: Plan | undefined,
  input: Omit<ReaderInput, 'file' | 'others'>,
): Promise<string> {
  const { sink } = input;
  const [recording, ...companions] = toRead;
  const rivals = allRivals.filter(({ file }) => !plan?.files.includes(file));
  const isPart = ({ format }: Claimed) => format.joins && format === recording.format;
  const unused = new Set([...rivals.filter(isPart).map(({ file }) => file), ...unclaimed]);
  const others = [...unused].map((file) => watched(file, () => unused.delete(file)));
  const read = ({ file }: { file: InputFile }) =>
    readFile({ ...recording, file }, { ...input, others });
  if (plan && plan.files.length > 1) sink.notice(joinedNotice(plan));
  const format = await (sink instanceof JoinedSink ? sink.readAll(read) : read(recording));
  for (const companion of companions) await readFile(companion, { ...input, others });

  const passedOver = rivals.filter((rival) => !isPart(rival)).map(({ file }) => file);
  if (passedOver.length > 0) {
    sink.facts.recordingFiles = [recording.file, ...passedOver].map(({ name }) => name);
    sink.notice({
      kind: 'several-recordings',
      message: `Opened ${recording.file.name}, and left ${plural(passedOver.length, 'other recording')} closed: ${listNames(passedOver)}. Open one alone to see it.`,
    });
  }
  const left = [...unused].filter(({ source }) => source.size > 0);
  if (left.length > 0) {
    sink.notice({
      kind: 'unused-files',
      message: `Left out ${plural(left.length, 'file')} with no part in this recording: ${listNames(left)}.`,
    });
  }
  return format;
}

/** A file counts as used once a reader looks into it. */
function watched({ name, source }: InputFile, onUse: () => void): InputFile {
  const through = (method: 'read' | 'borrow') => (offset: number, length: number) => {
    onUse();
    return source[method](offset, length);
  };
  return { name, source: { size: source.size, read: through('read'), borrow: through('borrow') } };
}

async function readFile({ file, format }: Claimed, input: Omit<ReaderInput, 'file'>) {
  const { read } = await format.load();
  try {
    return await read({ ...input, file });
  } catch (error) {
    if (!(error instanceof RangeError) || isOutOfMemory(error)) throw error;
    throw new InputError(
      `${file.name} is damaged: a record points outside its data. Copy or record it again.`,
      { cause: error },
    );
  }
}
