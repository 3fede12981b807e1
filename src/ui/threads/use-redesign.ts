import { useRef } from 'react';
import type { TableDesign } from '../../models/threads/table';
import { showError } from '../shell/messages';
import { adjustScenario, currentOf, editScenario } from '../shell/workspace';
import { callEngine } from '../worker/model-engine';
import { feedOf, type ThreadsPlace } from './edits';

/** Changes the table's design and stays on the same op, whose step has another number there. */
export function useRedesign(place: ThreadsPlace) {
  // Changes in a row all count from the place before the first, so going back gives the very step.
  const series = useRef<{ origin: ThreadsPlace; step: number }>(undefined);
  return (change: Partial<TableDesign>, merge?: string) => {
    const feed = feedOf(place.scenario);
    const earlier = series.current;
    const goesOn =
      earlier?.step === place.step && earlier.origin.scenario[feed] === place.scenario[feed];
    const mine = { origin: goesOn ? earlier.origin : place, step: place.step };
    series.current = mine;
    const { shards, lastMatch } = { ...place.scenario, ...change };
    const found = callEngine(
      'threads',
      'stepIn',
      { shards, lastMatch },
      mine.origin.scenario,
      mine.origin.step,
    );
    editScenario({ ...place.scenario, ...change }, { merge });
    found.then((step) => {
      const now = currentOf('threads');
      const isAsLeft = now?.step === mine.step && now.scenario[feed] === place.scenario[feed];
      if (series.current !== mine || !isAsLeft) return;
      mine.step = step;
      adjustScenario(now.scenario, step);
    }, showError);
  };
}
