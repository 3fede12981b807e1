import type { ObservedSleep } from '../../scenario/race';
import { Facts, Hint, Section } from '../kit/Workbench';

/** What a trace gives of one misreported sleep, and what the model adds. */
export function ObservedSleepFacts(sleep: ObservedSleep) {
  const { trace, kernel, sleeper, waker, wakingAt, switchAt, wakeupAt } = sleep;
  const events = [
    ['B2 sched_waking', wakingAt],
    ['A5 sched_switch', switchAt],
    ['B6 sched_wakeup', wakeupAt],
  ] as const;
  // Fixed-point seconds, which a double could not tell apart on an epoch clock.
  const isWakingLater = (wakingAt ?? '').localeCompare(switchAt, 'en', { numeric: true }) > 0;
  return (
    <Section title="From your trace">
      <Facts
        rows={[
          ['Trace', trace],
          ['Sleeper', sleeper],
          ['Waker', waker ?? 'unknown'],
          ...events.map(([event, at]) => [event, at ? `${at} s` : 'not recorded'] as const),
        ]}
      />
      <Hint>
        Only the order A3, B3, B4, A5 records a sleep as R. The trace does not show how the other
        lines interleaved.
        {isWakingLater &&
          ' Here sched_waking has the later time: an event is stamped before its fields are read, and CPUs’ clocks can differ.'}
        {!kernel && ' The trace does not name its kernel, and only 5.8 to 5.17 have this race.'}
      </Hint>
    </Section>
  );
}
