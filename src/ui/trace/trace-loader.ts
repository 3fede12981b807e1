import { proxy } from 'comlink';
import { BYTES_PER_EVENT, DEFAULT_MAX_EVENTS } from '../../base/load-limits';
import { plural } from '../../base/units';
import type { NamedBlob } from '../../engine/areas/trace';
import type { LoadProgress } from '../../engine/load-trace';
import type { TraceScenario, TraceSource } from '../../scenario/trace';
import { linkTo } from '../shell/address';
import { useLoading } from '../shell/loading';
import { EngineClient } from '../worker/engine-client';
import { withdrawPartOffer } from './part-offer';

const CANCELLED = new Error('The load was cancelled.');

export const cancelLoad = () => useLoading.getState().loading?.cancel();

/** What fits in half of the computer's memory, where the browser tells its size. */
function eventsThatFit(): number {
  const { deviceMemory: gibibytes = Infinity } = navigator as { deviceMemory?: number };
  const count = (gibibytes * 2 ** 30) / 2 / BYTES_PER_EVENT;
  return Math.min(Number(count.toPrecision(2)), DEFAULT_MAX_EVENTS);
}

/** A worker that has its code loaded, and no trace yet. */
let spare: EngineClient | undefined;

/** For when files are on their way, so that the load need not wait for a worker to start. */
export function prepareToLoad(): void {
  if (spare) return;
  spare = new EngineClient();
  spare.call('trace', 'prepare').catch(() => {});
  useLoading.setState({ isExpected: true });
  // In another view, nothing else asks for it. If this fails, so will showing it, and that is reported.
  import('./TraceWorkbench').catch(() => {});
  // The worker that writes the address would otherwise start beside the first picture.
  linkTo({ view: 'trace' }).catch(() => {});
}

/**
 * Loads files in a worker of their own, so that a failure or a cancel leaves the open trace alone.
 * It ends any load before it, and resolves to undefined if it is ended itself.
 */
export async function loadInWorker(
  name: string,
  source: NamedBlob[] | Promise<NamedBlob[]>,
  filterOf: (identity: TraceSource) => TraceScenario['filter'],
  onCrash: (client: EngineClient, reason: Error) => void,
) {
  cancelLoad();
  withdrawPartOffer();
  const client = spare && !spare.hasEnded ? spare : new EngineClient();
  spare = undefined;
  client.onCrash = (reason) => onCrash(client, reason);
  const isShown = () => useLoading.getState().loading?.cancel === cancel;
  const hide = () => isShown() && useLoading.setState({ loading: undefined });
  const cancel = () => {
    client.end(CANCELLED);
    hide();
  };
  const showProgress = ({ phase, share, events }: LoadProgress) => {
    const detail = phase === 'unpacking' ? phase : `${phase} ${plural(events, 'event')}`;
    const loading = { name, detail, share: phase === 'analysing' ? undefined : share, cancel };
    if (isShown()) useLoading.setState({ loading });
  };
  useLoading.setState({ loading: { name, detail: 'opening', cancel } });
  try {
    const files = await source;
    const identity = await client.call('trace', 'identify', files);
    const limits = { filter: filterOf(identity), maxEvents: eventsThatFit() };
    const info = await client.call('trace', 'open', files, limits, proxy(showProgress));
    // Unpacking the answer for thousands of threads is work enough for one task.
    await new Promise((resolve) => setTimeout(resolve));
    if (client.hasEnded) return undefined;
    return { client, files, identity, info };
  } catch (error) {
    client.end(CANCELLED);
    if (error === CANCELLED) return undefined;
    throw error;
  } finally {
    hide();
  }
}
