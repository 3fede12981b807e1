import { expect, test } from 'vitest';
import { frame, stepIn } from '../../../src/engine/areas/threads';
import { renumberedSteps, withFeed, withShelf } from '../../../src/ui/threads/edits';
import { EXAMPLES } from '../../../src/ui/threads/examples';

test('a shelved feed stays on its op when the design changes', async () => {
  const design = { shards: 1, lastMatch: true };
  const opAt = ({ scenario, step }) => frame(scenario, { step, columns: 16 }).opIndex;
  const inScript = { scenario: EXAMPLES[0].scenario, step: 95 };
  const inLoad = withFeed(inScript, 'load');
  const { step, shelved } = await renumberedSteps(inLoad, async (place) =>
    stepIn(design, place.scenario, place.step),
  );
  const scenario = withShelf({ ...inLoad.scenario, ...design }, shelved);
  const back = withFeed({ scenario, step }, 'script');
  expect(opAt(back)).toEqual(opAt(inScript));
  expect(opAt({ ...back, step: inScript.step })).not.toEqual(opAt(inScript));
});
