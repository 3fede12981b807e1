import { expect, test } from 'vitest';
import { plan, run } from '../../../src/engine/areas/stat';
import { EXAMPLES } from '../../../src/ui/stat/examples';

const LESSONS = [
  'The watchdog holds fixed1',
  'a pass ends at the first group',
  'perf broke up its weak group',
  'the HT bug',
  'a group that slots leads',
  '2 offcore registers',
  'a pair takes two',
  'does not find it',
];

test.each(EXAMPLES.map((example, at) => [example.title, example.scenario, LESSONS[at]]))(
  '"%s" shows its lesson, and has a plan',
  async (_, scenario, lesson) => {
    expect((await run(scenario)).events.map(({ reason }) => reason).join()).toContain(lesson);
    expect((await plan(scenario)).smallestShare).toBeGreaterThan(0);
  },
);
