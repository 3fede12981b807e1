/** Opening the second trace of a comparison, and changing places with it. */
import { InputError } from '../../../base/input-error';
import { isSameSource, type TraceSource } from '../../../base/trace-source';
import type { Target } from '../../../base/tracks';
import type { NamedBlob } from '../../../engine/blob-host';
import { showError } from '../../shell/messages';
import { loadSession } from '../session/load';
import { withSymbols, type TraceSession } from '../session/session';
import {
  loadMain,
  openedEarlier,
  remember,
  replaceOther,
  swapSessions,
  useMainSession,
  useOtherSession,
} from './main-session';
import { showSession, START_PAGE } from './publish';
import { fetchSample } from './samples';

export const nameOfFiles = (files: NamedBlob[]) =>
  files.length === 1 ? files[0].name : `${files.length} files`;

/** Undefined for a user's own file that has not been given since the page was loaded. */
export function filesOf(source: TraceSource): NamedBlob[] | Promise<NamedBlob[]> | undefined {
  const known = openedEarlier(source)?.files;
  if (known || source.type === 'file') return known;
  return source.type === 'text'
    ? [{ name: source.name, blob: new Blob([source.text]) }]
    : fetchSample(source.name).then((file) => [file]);
}

/** Files are matched to a recording by build. A JIT map has only a pid, which another run may reuse. */
async function inheritSymbols(main: TraceSession, other: TraceSession): Promise<void> {
  const names = main.info.symbolFiles.filter((name) => !/\.map(\.\w+)?$/i.test(name));
  const files = main.files.filter(
    (file) => names.includes(file.name) && !other.files.includes(file),
  );
  if (files.length === 0) return;
  const added = await other.ask('addSymbols', files, false);
  if (added && useOtherSession.getState() === other)
    useOtherSession.setState(withSymbols(other, added.info, files), true);
}

/** `wanted` is the source that the files must be, if a link names one. */
export async function loadOther(
  main: TraceSession,
  files: NamedBlob[] | Promise<NamedBlob[]>,
  wanted?: TraceSource,
  isOtherAfter?: boolean,
): Promise<void> {
  const placeFor = (identity: TraceSource) => {
    if (wanted?.type === 'file' && !isSameSource(identity, wanted))
      throw new InputError(
        `This is not the recording that was compared. The link still waits for ${wanted.name}.`,
      );
    return { ...START_PAGE, source: wanted ?? identity, tab: 'compare' as const };
  };
  const other = await loadSession(
    wanted?.name ?? nameOfFiles(await files),
    files,
    placeFor,
    wanted,
  );
  if (!other) return;
  other.client.onCrash = showError;
  replaceOther(other);
  remember(other);
  if (!wanted)
    main.view.set({
      tab: 'compare',
      maximised: undefined,
      compare: { source: other.source, isOtherAfter },
    });
  // It is refused if the other is of another build, which then only stays unnamed.
  await inheritSymbols(main, other).catch(() => {});
}

export function compareWith(
  { view }: TraceSession,
  source: TraceSource,
  isOtherAfter = false,
): void {
  view.markJump();
  view.set({ tab: 'compare', maximised: undefined, compare: { source, isOtherAfter } });
}

/** Where two recordings were given at once: the files of each, the older first. Their other files serve both. */
export function pairIn({ info, files }: TraceSession): [NamedBlob[], NamedBlob[]] | undefined {
  const [one, other] = info.recordingFiles.map((inner) =>
    files.find(({ name }) => inner === name || inner.startsWith(`${name}/`)),
  );
  if (info.recordingFiles.length !== 2 || !one || !other || one === other) return undefined;
  const ageOf = ({ blob }: NamedBlob) => (blob instanceof File ? blob.lastModified : 0);
  const [older, newer] = [one, other].sort(
    (a, b) => ageOf(a) - ageOf(b) || files.indexOf(a) - files.indexOf(b),
  );
  return [files.filter((file) => file !== newer), files.filter((file) => file !== older)];
}

export async function comparePair([before, after]: [NamedBlob[], NamedBlob[]]): Promise<void> {
  const main = await loadMain(nameOfFiles(after), after, (source) => ({
    ...START_PAGE,
    source,
    tab: 'compare',
  }));
  if (!main) return;
  showSession(main);
  await loadOther(main, before);
}

/** Shows a moment of the other trace. It takes the main one's place, with the same comparison beneath its timeline. */
export function showInOther(target: Target): void {
  const [main, other] = [useMainSession.getState()!, useOtherSession.getState()!];
  const { compare = {}, range, search, tabsPercent } = main.view.get();
  other.view.set({
    search,
    tabsPercent,
    tab: 'compare',
    maximised: false,
    range: compare.range ?? null,
    compare: {
      ...compare,
      source: main.source,
      range: range ?? undefined,
      isOtherAfter: !compare.isOtherAfter,
    },
  });
  other.view.reveal(target);
  swapSessions();
  showSession(other);
}
