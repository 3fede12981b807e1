import { create } from 'zustand';
import { shallow } from 'zustand/shallow';
import { isInputError, messageOf } from '../../base/input-error';
import { isTooLarge } from '../../base/load-limits';
import type { Arguments, Method, Result } from '../../engine/areas';
import type { NamedBlob } from '../../engine/areas/trace';
import type { TraceInfo } from '../../engine/trace-queries/info';
import type { Scenario } from '../../scenario/scenario';
import type { TraceScenario, TraceSource } from '../../scenario/trace';
import { showDone, showError } from '../shell/messages';
import { editScenario, openScenario, useWorkspace } from '../shell/workspace';
import type { EngineClient } from '../worker/engine-client';
import { useAnswer, type Answer } from '../worker/use-answer';
import { BLANK_TRACE } from './blank-trace';
import { usePartOffer } from './part-offer';
import { fetchSample } from './samples';
import { cancelLoad, loadInWorker } from './trace-loader';
import { scenarioOfView, viewOfScenario } from './view-scenario';
import { useTraceView } from './view-state';

export interface OpenTrace {
  /** Differs for each load, so that components can start afresh. */
  id: number;
  info: TraceInfo;
  source: TraceSource;
  filter: TraceScenario['filter'];
  files: NamedBlob[];
  client: EngineClient;
  ask: <M extends Method<'trace'>>(
    method: M,
    ...args: Arguments<'trace', M>
  ) => Promise<Result<'trace', M>>;
}

export const START_PAGE: TraceScenario = { version: 1, kind: 'trace' };

/** The trace that is loaded. It stays while the start page or another view shows. */
export const useOpenTrace = create<OpenTrace | null>(() => null);

/** For the workbench's components. */
export const useTrace = () => useOpenTrace() ?? BLANK_TRACE;

/** Like `useEngine`, in the open trace's own worker. */
export function useTraceAnswer<A extends 'trace' | 'locks', M extends Method<A>>(
  area: A,
  method: M,
  args: Arguments<A, M> | null,
): Answer<Arguments<A, M>, Result<A, M>> {
  const trace = useOpenTrace();
  return useAnswer(trace && args, (asked) => trace!.client.call(area, method, ...asked));
}

/** A file may have been renamed on its way. */
export function isSameSource(one?: TraceSource, other?: TraceSource): boolean {
  if (!one || !other) return false;
  return one.type === 'sample'
    ? shallow(one, other)
    : shallow({ ...one, name: '' }, { ...other, name: '' });
}

const shownScenario = () =>
  useWorkspace.getState().sheets.trace?.scenario as TraceScenario | undefined;
let published: TraceScenario | undefined;
/** The first trace has the blank one's id, and so takes over its components. */
let nextId = BLANK_TRACE.id;
/** Traces that were open before, so that Back and Forward can load them again. */
let earlier: Pick<OpenTrace, 'source' | 'files'>[] = [];
const TRACES_REMEMBERED = 8;

function currentScenario({ source, filter, info }: OpenTrace): TraceScenario {
  return (published = { ...scenarioOfView(useTraceView.getState(), source, info), filter });
}

/** Brings the open trace back into view. */
export function showOpenTrace(): void {
  const trace = useOpenTrace.getState();
  if (trace) openScenario(currentScenario(trace));
}

function recover(client: EngineClient, reason: Error): void {
  const trace = useOpenTrace.getState();
  if (trace?.client !== client) return;
  showError(`${reason.message} The trace is being opened again.`);
  reload(trace, trace.files).catch(showError);
}

type Place = TraceScenario & { source: TraceSource };

/** Asks which part of the files to load, and again for as long as that part is refused. */
export function offerPart(
  files: NamedBlob[],
  { source, filter }: Pick<Place, 'source' | 'filter'>,
  problem: string,
): void {
  const open = (part: TraceScenario['filter']) => {
    const place = { ...START_PAGE, source, filter: part };
    load(source.name, files, () => place).then(
      (trace) => trace && showOpenTrace(),
      (error: unknown) =>
        isInputError(error) ? offerPart(files, place, error.message) : showError(error),
    );
  };
  usePartOffer.setState({ offer: { name: source.name, problem, filter, open } });
}

/**
 * Resolves to undefined if it was cancelled, or too large. `placeIn` says where to start, once the
 * source is known.
 */
async function load(
  name: string,
  files: NamedBlob[] | Promise<NamedBlob[]>,
  placeIn: (identity: TraceSource) => Place,
): Promise<OpenTrace | undefined> {
  let tried: Place | undefined;
  const filterOf = (identity: TraceSource) => (tried = placeIn(identity)).filter;
  const loaded = await loadInWorker(name, files, filterOf, recover).catch(
    async (error: unknown) => {
      if (!tried || !isTooLarge(error)) throw error;
      offerPart(await files, tried, messageOf(error));
    },
  );
  if (!loaded) return undefined;
  const { client, info, identity } = loaded;
  const scenario = placeIn(identity);
  const ask: OpenTrace['ask'] = (method, ...args) => client.call('trace', method, ...args);
  const { source, filter } = scenario;
  const trace = { id: nextId++, info, source, filter, files: loaded.files, client, ask };
  useOpenTrace.getState()?.client.end(new Error('Another trace was opened.'));
  useOpenTrace.setState(trace, true);
  earlier = [{ source, files: trace.files }, ...earlier].slice(0, TRACES_REMEMBERED);
  useTraceView.setState(viewOfScenario(scenario, info));
  return trace;
}

function reload(trace: OpenTrace, files: NamedBlob[]) {
  return load(trace.source.name, files, () => ({
    ...currentScenario(trace),
    source: trace.source,
  }));
}

export async function openTraceFiles(files: NamedBlob[]): Promise<void> {
  const open = useOpenTrace.getState();
  const mayAddSymbols = open && !open.client.hasEnded && files.length === 1;
  if (mayAddSymbols && (await open.ask('isSymbolFile', files[0]))) {
    const others = open.files.filter(({ name }) => name !== files[0].name);
    if (await reload(open, [...others, ...files]))
      showDone(`Addresses are now named from ${files[0].name}.`);
    return;
  }
  const name = files.length === 1 ? files[0].name : `${files.length} files`;
  const wanted = shownScenario();
  const trace = await load(name, files, (source) => ({
    ...(wanted && isSameSource(wanted.source, source) ? wanted : START_PAGE),
    source,
  }));
  if (!trace) return;
  showOpenTrace();
  const awaited = wanted?.source?.type === 'file' && !isSameSource(wanted.source, open?.source);
  if (awaited && !isSameSource(wanted.source, trace.source)) {
    showError(
      'This is not the file that the link was made on, so it opens at its start. Back returns to the link.',
    );
  }
}

/** Goes where a link, a scenario file or the browser's history says. A user's own file has to be dropped. */
async function follow(scenario: TraceScenario): Promise<void> {
  const { source } = scenario;
  const open = useOpenTrace.getState();
  const known = earlier.find((trace) => isSameSource(trace.source, source));
  cancelLoad();
  if (open && isSameSource(source, open.source)) {
    if (shallow(scenario.filter, open.filter))
      useTraceView.setState(viewOfScenario(scenario, open.info));
    else await load(open.source.name, open.files, () => ({ ...scenario, source: open.source }));
  } else if (known) {
    await load(known.source.name, known.files, () => ({ ...scenario, source: known.source }));
  } else if (source && source.type !== 'file') {
    const { name } = source;
    const file =
      source.type === 'text' ? { name, blob: new Blob([source.text]) } : fetchSample(name);
    await load(
      name,
      Promise.resolve(file).then((one) => [one]),
      () => ({ ...scenario, source }),
    );
  }
}

function followShownScenario(): void {
  const scenario = shownScenario();
  if (!scenario || scenario === published) return;
  published = scenario;
  follow(scenario).catch(showError);
}

useWorkspace.subscribe(followShownScenario);
followShownScenario();

useTraceView.subscribe((view, before) => {
  const trace = useOpenTrace.getState();
  const onlyPointerMoved = shallow({ ...view, cursorNs: 0 }, { ...before, cursorNs: 0 });
  if (!trace || onlyPointerMoved || !isSameSource(shownScenario()?.source, trace.source)) return;
  editScenario(currentScenario(trace), { merge: 'view' });
});

/** What the sender of a link should know. */
export function sharingNote(scenario?: Scenario): string {
  const source = scenario?.kind === 'trace' ? scenario.source : undefined;
  if (source?.type === 'text') return 'It holds the whole trace.';
  return source?.type === 'file'
    ? `Send ${source.name} too: the link holds only your place in it.`
    : '';
}
