import { create } from 'zustand';
import { InputError, isSymbolsOnly } from '../../../base/input-error';
import { plural } from '../../../base/units';
import type { NamedBlob } from '../../../engine/blob-host';
import { chooseFiles, openAsText } from '../../shell/files';
import { useLoading } from '../../shell/loading';
import { dismissMessage, showDone, showError } from '../../shell/messages';
import { useWorkspace } from '../../shell/workspace';
import { withSymbols, type TraceSession } from '../session/session';
import { isSameSource, type TraceSource } from '../../../base/trace-source';
import { loadMain, useMainSession, useOtherSession } from './main-session';
import { loadOther, nameOfFiles } from './other-session';
import { showSession, shownScenario, START_PAGE } from './publish';

/** Returns whether the files were symbols for the open trace, and so no trace of their own. */
async function addAsSymbols(
  open: TraceSession,
  files: NamedBlob[],
  areKnown: boolean,
): Promise<boolean> {
  if (open.client.hasEnded) return false;
  const loading = {
    name: nameOfFiles(files),
    detail: 'looking for names',
    cancel: () => useLoading.setState({ loading: undefined }),
  };
  useLoading.setState({ loading });
  // The two sides of a comparison may be different builds, so it is enough that the files fit one.
  const stores = [useMainSession, useOtherSession].filter((store) => store.getState());
  const sessions = stores.map((store) => store.getState()!);
  const outcomes = await Promise.allSettled(
    sessions.map((session) => session.ask('addSymbols', files, areKnown)),
  );
  if (useLoading.getState().loading === loading) loading.cancel();
  const used = new Set<string>();
  outcomes.forEach((outcome, at) => {
    const added = outcome.status === 'fulfilled' ? outcome.value : undefined;
    for (const name of added?.used ?? []) used.add(name);
    if (added && stores[at].getState()?.client === sessions[at].client)
      stores[at].setState(withSymbols(sessions[at], added.info, files), true);
  });
  if (used.size === 0 && outcomes[0].status === 'rejected') throw outcomes[0].reason;
  if (used.size > 0)
    showDone(
      `Addresses are now named from ${used.size === 1 ? [...used][0] : plural(used.size, 'file')}.`,
    );
  return used.size > 0;
}

/** Files that were given for a link, and are not its recording. */
export const useRefusedFiles = create<{ files?: NamedBlob[] }>(() => ({}));

/** A link to a comparison waits for two recordings, which may be given at once. */
async function openBoth(files: NamedBlob[]): Promise<boolean> {
  const { source, compare } = shownScenario() ?? {};
  const other = compare?.source;
  if (source?.type !== 'file' || other?.type !== 'file' || files.length !== 2) return false;
  const [own, others] = [source, other].map(({ size }) =>
    files.find(({ blob }) => blob.size === size),
  );
  if (!own || !others || own === others) return false;
  await openTrace([own]);
  const main = useMainSession.getState();
  if (main && isSameSource(source, main.source)) await loadOther(main, [others], other);
  return true;
}

async function openTrace(files: NamedBlob[], search?: string): Promise<void> {
  const open = useMainSession.getState();
  const shown = shownScenario();
  const wanted = shown?.source;
  const isAwaited = wanted?.type === 'file' && !isSameSource(wanted, open?.source);
  if (isAwaited && (await openBoth(files))) return;
  const named = isAwaited ? null : open;
  if (named && (await addAsSymbols(named, files, false))) return;
  const { tab, compare } = named?.view.get() ?? {};
  if (
    named &&
    tab === 'compare' &&
    isSameSource(wanted, named.source) &&
    useWorkspace.getState().view === 'trace'
  ) {
    const isMissing =
      compare?.source && !isSameSource(compare.source, useOtherSession.getState()?.source);
    return loadOther(named, files, isMissing ? compare.source : undefined, true);
  }
  const placeFor = (source: TraceSource) => {
    if (shown && isSameSource(wanted, source)) return { ...shown, source };
    if (!isAwaited) return { ...START_PAGE, source, ...(search && { search }) };
    useRefusedFiles.setState({ files });
    const isAlike = source.type === 'file' && source.size === wanted.size;
    throw new InputError(
      `This is not the recording that the link was made on${isAlike ? ': its size is the same, but its contents differ' : ''}. The link still waits for ${wanted.name}.`,
    );
  };
  try {
    const session = await loadMain(nameOfFiles(files), files, placeFor, wanted);
    if (session) showSession(session);
  } catch (error) {
    // A large archive shows that it holds only symbols when it has been unpacked.
    if (!named || !isSymbolsOnly(error) || !(await addAsSymbols(named, files, true))) throw error;
  }
}

async function open(files: NamedBlob[], search?: string): Promise<void> {
  if (files.length === 0) return;
  dismissMessage();
  useRefusedFiles.setState({ files: undefined });
  if (files.length === 1 && (await openAsText(files[0]))) return;
  await openTrace(files, search);
}

/** Opens scenarios, text for the current view, and traces alike. A trace opens with the thread `search`. */
export function openFiles(files: NamedBlob[] | Promise<NamedBlob[]>, search?: string): void {
  Promise.resolve(files)
    .then((all) => open(all, search))
    .catch(showError);
}

export const pickFiles = ({ folder = false } = {}) => openFiles(chooseFiles(folder));
