import { OPEN_PARAMETER, SEARCH_PARAMETER } from '../../base/served-files';
import type { Place } from '../../scenario/link';
import type { Kind } from '../../scenario/scenario';
import { dismissMessage, showError } from '../shell/messages';
import { KINDS } from '../shell/view-titles';
import { arriveAt, placeOf, useWorkspace } from '../shell/workspace';
import { callEngine } from '../worker/model-engine';
import { openServedFiles, reopenServedFile } from './served-files';

/** Browsers throttle pages that rewrite their address many times a second. */
const SETTLE_MS = 300;

export async function linkTo(place: Place): Promise<string> {
  const url = new URL(location.href);
  url.hash = await callEngine('links', 'encodeLink', place);
  return url.href;
}

/** Reads and writes of the address take their turns, since each waits for the worker. */
let turns = Promise.resolve();
let unwritten: { place: Place; timer: number } | undefined;
let isArriving = false;
/** Counts Back and Forward, after which a write that is under way would land on the wrong entry. */
let arrivals = 0;
/** Coming back to what a view still has open must not count as an edit of it. */
const written = new Map<Kind, { fragment: string; place: Place }>();

function write(place: Place, method: 'pushState' | 'replaceState'): void {
  const meantFor = arrivals;
  turns = turns
    .then(async () => {
      // A scenario that no link can hold leaves only its view in the address; Share says why.
      const link = await linkTo(place).catch(() => linkTo({ view: place.view }));
      if (meantFor !== arrivals || link === location.href) return;
      history[method](null, '', link);
      written.set(place.view, { fragment: location.hash.slice(1), place });
    })
    .catch(showError);
}

function takeUnwritten(): Place | undefined {
  const place = unwritten?.place;
  clearTimeout(unwritten?.timer);
  unwritten = undefined;
  return place;
}

function flush(): void {
  const place = takeUnwritten();
  if (place) write(place, 'replaceState');
}

async function follow(fragment: string): Promise<void> {
  const parts = new URLSearchParams(fragment);
  const served = parts.get(OPEN_PARAMETER);
  const known = [...written.values()].find((entry) => entry.fragment === fragment);
  let place: Place = known?.place ?? { view: 'trace', scenario: { version: 1, kind: 'trace' } };
  dismissMessage();
  if (served === null && fragment !== '' && !known) {
    place = await callEngine('links', 'decodeLink', fragment).catch((error: unknown) => {
      showError(error);
      const named = KINDS.find((kind) => kind === parts.get('view'));
      return { view: named ?? useWorkspace.getState().view };
    });
  }
  isArriving = true;
  arriveAt(place);
  isArriving = false;
  // Arriving cancels any load, so this one starts after it.
  if (served !== null) {
    openServedFiles(served, parts.get(SEARCH_PARAMETER) ?? undefined).catch(showError);
  }
  const source = place.scenario?.kind === 'trace' ? place.scenario.source : undefined;
  if (source?.type === 'file' && !known) void reopenServedFile(source.name);
}

/** Keeps the address and the workspace in step. Resolves once the first address has been followed. */
export function connectAddress(): Promise<void> {
  const read = () => {
    arrivals++;
    takeUnwritten();
    const fragment = location.hash.slice(1);
    turns = turns.then(() => follow(fragment));
    return turns;
  };
  addEventListener('popstate', () => void read());
  useWorkspace.subscribe((now, before) => {
    if (isArriving) return;
    if (now.visits === before.visits) {
      takeUnwritten();
      unwritten = { place: placeOf(now), timer: window.setTimeout(flush, SETTLE_MS) };
    } else {
      flush();
      write(placeOf(now), 'pushState');
    }
  });
  return read();
}
