import { useEffect, useRef } from 'react';
import type { RacePlay } from '../../engine/areas/race';
import type { RaceScenario } from '../../scenario/race';
import { currentOf, editScenario } from '../shell/workspace';
import type { RacePlace } from './edits';

export type QueuedEdit = (place: RacePlace, play: RacePlay) => RacePlace;

/**
 * An edit of a run needs the worker's answer for the run so far. Keys can come faster than answers,
 * so each edit waits its turn. `play` is the answer for `played`.
 */
export function useQueuedEdits(played: RaceScenario | undefined, play: RacePlay | undefined) {
  const queue = useRef<{ edit: QueuedEdit; race?: string }[]>([]);
  const drain = () => {
    for (
      let now = currentOf('race');
      play && now && now.scenario === played;
      now = currentOf('race')
    ) {
      const next = queue.current.shift();
      if (!next) return;
      if (next.race !== now.scenario.race) continue;
      const { scenario, step } = next.edit(now, play);
      if (scenario !== now.scenario) editScenario(scenario, { step });
    }
  };
  useEffect(drain);
  return (edit: QueuedEdit) => {
    queue.current.push({ edit, race: currentOf('race')?.scenario.race });
    drain();
  };
}
