import { create } from 'zustand';
import { InputError } from '../../../base/input-error';
import type { NamedBlob } from '../../../engine/areas/trace';
import { chooseFiles, openAsText } from '../../shell/files';
import { dismissMessage, showDone, showError } from '../../shell/messages';
import type { TraceSession } from '../session/session';
import { isSameSource, type TraceSource } from '../../../base/trace-source';
import { loadMain, reloadMain, useMainSession } from './main-session';
import { showSession, shownScenario, START_PAGE } from './publish';

/** Returns whether the files were symbols for the open trace, and so no trace of their own. */
async function addAsSymbols(open: TraceSession, files: NamedBlob[]): Promise<boolean> {
  if (open.client.hasEnded || files.length !== 1) return false;
  if (!(await open.ask('isSymbolFile', files[0]))) return false;
  const others = open.files.filter(({ name }) => name !== files[0].name);
  if (await reloadMain(open, [...others, ...files]))
    showDone(`Addresses are now named from ${files[0].name}.`);
  return true;
}

/** Files that were given for a link, and are not its recording. */
export const useRefusedFiles = create<{ files?: NamedBlob[] }>(() => ({}));

async function openTrace(files: NamedBlob[]): Promise<void> {
  const open = useMainSession.getState();
  const shown = shownScenario();
  const wanted = shown?.source;
  const isAwaited = wanted?.type === 'file' && !isSameSource(wanted, open?.source);
  if (open && !isAwaited && (await addAsSymbols(open, files))) return;
  const name = files.length === 1 ? files[0].name : `${files.length} files`;
  const placeFor = (source: TraceSource) => {
    if (shown && isSameSource(wanted, source)) return { ...shown, source };
    if (!isAwaited) return { ...START_PAGE, source };
    useRefusedFiles.setState({ files });
    const isAlike = source.type === 'file' && source.size === wanted.size;
    throw new InputError(
      `This is not the recording that the link was made on${isAlike ? ': its size is the same, but its contents differ' : ''}. The link still waits for ${wanted.name}.`,
    );
  };
  const session = await loadMain(name, files, placeFor, wanted);
  if (session) showSession(session);
}

async function open(files: NamedBlob[]): Promise<void> {
  if (files.length === 0) return;
  dismissMessage();
  useRefusedFiles.setState({ files: undefined });
  if (files.length === 1 && (await openAsText(files[0]))) return;
  await openTrace(files);
}

/** Opens scenarios, text for the current view, and traces alike. */
export function openFiles(files: NamedBlob[] | Promise<NamedBlob[]>): void {
  Promise.resolve(files).then(open).catch(showError);
}

export const pickFiles = ({ folder = false } = {}) => openFiles(chooseFiles(folder));
