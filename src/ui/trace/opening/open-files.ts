import type { NamedBlob } from '../../../engine/areas/trace';
import { chooseFiles, openAsText } from '../../shell/files';
import { dismissMessage, showDone, showError } from '../../shell/messages';
import type { TraceSession } from '../session/session';
import { isSameSource } from '../session/source';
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

async function openTrace(files: NamedBlob[]): Promise<void> {
  const open = useMainSession.getState();
  if (open && (await addAsSymbols(open, files))) return;
  const name = files.length === 1 ? files[0].name : `${files.length} files`;
  const wanted = shownScenario();
  const session = await loadMain(name, files, (source) => ({
    ...(wanted && isSameSource(wanted.source, source) ? wanted : START_PAGE),
    source,
  }));
  if (!session) return;
  showSession(session);
  const awaited = wanted?.source?.type === 'file' && !isSameSource(wanted.source, open?.source);
  if (awaited && !isSameSource(wanted.source, session.source)) {
    showError(
      'This is not the file that the link was made on, so it opens at its start. Back returns to the link.',
    );
  }
}

async function open(files: NamedBlob[]): Promise<void> {
  if (files.length === 0) return;
  dismissMessage();
  if (files.length === 1 && (await openAsText(files[0]))) return;
  await openTrace(files);
}

/** Opens scenarios, text for the current view, and traces alike. */
export function openFiles(files: NamedBlob[] | Promise<NamedBlob[]>): void {
  Promise.resolve(files).then(open).catch(showError);
}

export const pickFiles = ({ folder = false } = {}) => openFiles(chooseFiles(folder));
