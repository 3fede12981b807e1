import type { RaceId, RaceScenario } from '../../scenario/race';
import type { Example } from '../kit/ExampleList';

export const scenarioOf = (race: RaceId): RaceScenario => ({
  version: 1,
  kind: 'race',
  race,
  fixed: false,
});

export const EXAMPLES: Example<RaceScenario>[] = [
  {
    title: 'A sleep recorded as R',
    lesson:
      "Linux 5.8 to 5.17: sched_switch reads the task's state again while try_to_wake_up writes TASK_WAKING.",
    scenario: scenarioOf('wakeup-state'),
  },
  {
    title: 'An s390 alert that never fires',
    lesson:
      "The sampling driver's compare-and-swap loop lets the compiler load a block's trailer twice.",
    scenario: scenarioOf('alert-swap'),
  },
  {
    title: 'A thread freed under perf top',
    lesson:
      "Before 4.19: the thread table's cache holds no reference, and is cleared outside the lock.",
    scenario: scenarioOf('last-match'),
  },
];

export const FIXES: Record<RaceId, string> = {
  'wakeup-state': 'fa2c3254d7cf, in 5.18: __schedule passes in the state that it read.',
  'alert-swap': '82d3edb50a11, January 2023: the header is loaded once.',
  'last-match': 'b57334b94539, in 4.19: the cache is off while perf has several threads.',
};
