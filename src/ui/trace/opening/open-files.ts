import { create } from 'zustand';
import { InputError, isSymbolsOnly } from '../../../base/input-error';
import { plural } from '../../../base/units';
import type { NamedBlob } from '../../../engine/areas/trace';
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
  const added = await open
    .ask('addSymbols', files, areKnown)
    .finally(() => useLoading.getState().loading === loading && loading.cancel());
  if (!added || useMainSession.getState()?.client !== open.client) return added !== undefined;
  useMainSession.setState(withSymbols(open, added.info, files), true);
  const other = useOtherSession.getState();
  // The other side of a comparison may be another build, which these files do not fit.
  const alsoAdded = await other?.ask('addSymbols', files, true).catch(() => undefined);
  if (other && alsoAdded) useOtherSession.setState(withSymbols(other, alsoAdded.info, files), true);
  const { used } = added;
  showDone(
    `Addresses are now named from ${used.length === 1 ? used[0] : plural(used.length, 'file')}.`,
  );
  return true;
}

/** Files that were given for a link, and are not its recording. */
export const useRefusedFiles = create<{ files?: NamedBlob[] }>(() => ({}));

async function openTrace(files: NamedBlob[], search?: string): Promise<void> {
  const open = useMainSession.getState();
  const shown = shownScenario();
  const wanted = shown?.source;
  const isAwaited = wanted?.type === 'file' && !isSameSource(wanted, open?.source);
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
