import { create } from 'zustand';
import { isInputError, messageOf } from '../../../base/input-error';
import { isTooLarge } from '../../../base/load-limits';
import type { NamedBlob } from '../../../engine/blob-host';
import type { TraceScenario } from '../../../scenario/trace';
import { showError } from '../../shell/messages';
import { loadSession } from '../session/load';
import { placeIn, type TracePlace, type TraceSession } from '../session/session';
import { isSameSource, type TraceSource } from '../../../base/trace-source';
import { usePartOffer, withdrawPartOffer } from './part-offer';
import { publishChanges, showSession, START_PAGE } from './publish';

/** The trace that the address points into. It stays while the start page or another view shows. */
export const useMainSession = create<TraceSession | null>(() => null);

/** The trace that the main one is compared with. */
export const useOtherSession = create<TraceSession | null>(() => null);

type Earlier = Pick<TraceSession, 'source' | 'files'>;

/** Traces that were open before, latest first, so that Back, Forward and Compare can load them again. */
export const useEarlierTraces = create<{ traces: Earlier[] }>(() => ({ traces: [] }));
const TRACES_REMEMBERED = 8;

export const openedEarlier = (source?: TraceSource) =>
  useEarlierTraces.getState().traces.find((trace) => isSameSource(trace.source, source));

export function remember({ source, files }: Earlier): void {
  const others = useEarlierTraces
    .getState()
    .traces.filter((trace) => !isSameSource(trace.source, source));
  useEarlierTraces.setState({ traces: [{ source, files }, ...others].slice(0, TRACES_REMEMBERED) });
}

export function replaceOther(session: TraceSession | null): void {
  useOtherSession.getState()?.client.end(new Error('The comparison has ended.'));
  useOtherSession.setState(session, true);
}

const published = new WeakSet<TraceSession['view']>();

function makeMain(session: TraceSession): void {
  useMainSession.setState(session, true);
  remember(session);
  if (!published.has(session.view)) publishChanges(session);
  published.add(session.view);
  session.client.onCrash = ({ message }) => {
    showError(`${message} The trace is being opened again.`);
    loadMain(session.source.name, useMainSession.getState()!.files, () => placeIn(session)).catch(
      showError,
    );
  };
}

function adopt(session: TraceSession): void {
  useMainSession.getState()?.client.end(new Error('Another trace was opened.'));
  if (!isSameSource(session.view.get().compare?.source, useOtherSession.getState()?.source))
    replaceOther(null);
  makeMain(session);
}

/** The other trace becomes the main one, and the main one the other. */
export function swapSessions(): void {
  const [main, other] = [useMainSession.getState()!, useOtherSession.getState()!];
  main.client.onCrash = showError;
  useOtherSession.setState(main, true);
  makeMain(other);
}

/** Replaces the main session. Resolves to undefined if the load was cancelled, or too large. */
export async function loadMain(
  ...[name, files, placeFor, wanted]: Parameters<typeof loadSession>
): Promise<TraceSession | undefined> {
  withdrawPartOffer();
  let tried: TracePlace | undefined;
  try {
    const session = await loadSession(
      name,
      files,
      (identity) => (tried = placeFor(identity)),
      wanted,
    );
    if (session) adopt(session);
    return session;
  } catch (error) {
    if (!tried || !isTooLarge(error)) throw error;
    offerPart(await files, tried, messageOf(error));
    return undefined;
  }
}

/** Asks which part of the files to load, and again for as long as that part is refused. */
export function offerPart(
  files: NamedBlob[],
  { source, filter }: Pick<TracePlace, 'source' | 'filter'>,
  problem: string,
): void {
  const open = (part: TraceScenario['filter']) => {
    const place = { ...START_PAGE, source, filter: part };
    loadMain(source.name, files, () => place).then(
      (session) => session && showSession(session),
      (error: unknown) =>
        isInputError(error) ? offerPart(files, place, error.message) : showError(error),
    );
  };
  usePartOffer.setState({ offer: { name: source.name, problem, filter, open } });
}
