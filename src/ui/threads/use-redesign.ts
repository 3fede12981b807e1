import { useRef } from 'react';
import type { TableDesign } from '../../models/threads/table';
import { showError } from '../shell/messages';
import { adjustScenario, currentOf, editScenario } from '../shell/workspace';
import { callEngine } from '../worker/model-engine';
import { feedOf, renumberedSteps, withShelf, type ThreadsPlace } from './edits';

/** Whether the user has neither stepped nor touched a feed. */
function isSamePlace(one: ThreadsPlace, other: ThreadsPlace): boolean {
  const feed = feedOf(one.scenario);
  return (
    one.step === other.step &&
    one.scenario[feed] === other.scenario[feed] &&
    one.scenario.shelved === other.scenario.shelved
  );
}

/** Changes the table's design and stays on the same op of every feed, whose step has another number there. */
export function useRedesign(place: ThreadsPlace) {
  // Changes in a row all count from the place before the first, so going back gives the very step.
  const series = useRef<{ origin: ThreadsPlace; latest: ThreadsPlace }>(undefined);
  return (change: Partial<TableDesign>, merge?: string) => {
    const earlier = series.current;
    const origin = earlier && isSamePlace(earlier.latest, place) ? earlier.origin : place;
    const mine = (series.current = { origin, latest: place });
    const { shards, lastMatch } = { ...place.scenario, ...change };
    const found = renumberedSteps(origin, ({ scenario, step }) =>
      callEngine('threads', 'stepIn', { shards, lastMatch }, scenario, step),
    );
    editScenario({ ...place.scenario, ...change }, { merge });
    found.then(({ step, shelved }) => {
      const now = currentOf('threads');
      if (series.current !== mine || !now || !isSamePlace(place, now)) return;
      mine.latest = { scenario: withShelf(now.scenario, shelved), step };
      adjustScenario(mine.latest.scenario, step);
    }, showError);
  };
}
