// A scenario holds the feed and the picture on show, and shelves the others.
import { isSameJson, withoutUnset } from '../../base/json-values';
import { DEFAULT_COSTS, DEFAULT_LOAD } from '../../base/threads-settings';
import type { ThreadsScenario, TraceLookups } from '../../scenario/threads';
import { FIRST_SCRIPT } from './examples';

const FEEDS = ['script', 'load', 'trace'] as const;

export type Feed = (typeof FEEDS)[number];
type Shelf = NonNullable<ThreadsScenario['shelved']>;

export interface ThreadsPlace {
  scenario: ThreadsScenario;
  step: number;
}

/** What a feed or the cost model starts as. Left like that, it needs no room on the shelf. */
const FIRST: Shelf = { script: FIRST_SCRIPT, load: DEFAULT_LOAD, compare: DEFAULT_COSTS };

export const feedOf = ({ script, load }: ThreadsScenario): Feed =>
  script ? 'script' : load ? 'load' : 'trace';

export function withShelf(scenario: ThreadsScenario, change: Shelf): ThreadsScenario {
  return { ...scenario, shelved: withoutUnset({ ...scenario.shelved, ...change }) };
}

function shelve(scenario: ThreadsScenario, part: Feed | 'compare'): ThreadsScenario {
  const kept = isSameJson(scenario[part], FIRST[part]) ? undefined : scenario[part];
  return withShelf({ ...scenario, [part]: undefined }, { [part]: kept });
}

function unshelve(scenario: ThreadsScenario, part: Feed | 'compare'): ThreadsScenario {
  const taken = scenario.shelved?.[part] ?? FIRST[part];
  return withShelf({ ...scenario, [part]: taken }, { [part]: undefined });
}

export function withComparison(scenario: ThreadsScenario, isShown: boolean): ThreadsScenario {
  if (isShown === (scenario.compare !== undefined)) return scenario;
  return (isShown ? unshelve : shelve)(scenario, 'compare');
}

function withoutFeed({ scenario, step }: ThreadsPlace): ThreadsScenario {
  const feed = feedOf(scenario);
  return withShelf(shelve(scenario, feed), { [`${feed}Step`]: step || undefined });
}

/** Another feed, as it was left. Undefined for a trace, until one has been taken. */
export function withFeed(place: ThreadsPlace, feed: Feed): ThreadsPlace | undefined {
  const scenario = unshelve(withoutFeed(place), feed);
  const step = scenario.shelved?.[`${feed}Step`] ?? 0;
  return scenario[feed] && { scenario: withShelf(scenario, { [`${feed}Step`]: undefined }), step };
}

/** Renumbers the step of the feed on show, and those of the shelved feeds. */
export async function renumberedSteps(
  place: ThreadsPlace,
  stepIn: (place: ThreadsPlace) => Promise<number>,
): Promise<{ step: number; shelved: Shelf }> {
  const shelved: Shelf = {};
  for (const feed of FEEDS) {
    const left = feed === feedOf(place.scenario) ? undefined : withFeed(place, feed);
    if (left?.step) shelved[`${feed}Step`] = await stepIn(left);
  }
  return { step: await stepIn(place), shelved };
}

export function withTrace(place: ThreadsPlace, trace: TraceLookups): ThreadsPlace {
  const cleared = { trace: undefined, traceStep: undefined };
  return { scenario: withShelf({ ...withoutFeed(place), trace }, cleared), step: 0 };
}
