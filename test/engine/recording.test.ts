import { describe, expect, test } from 'vitest';
import { decodeState, play } from '../../src/engine/areas/race';
import { raceOfSleep } from '../../src/engine/areas/recording';
import { parseScenario } from '../../src/scenario/scenario';
import { samplePath } from '../support/read';
import { openPaths, openSketch, threadOf } from '../support/schedule';

describe('the race of a misreported sleep', () => {
  const RACE = `
    0 2 0 switch R 7
    10 1 9 waking 7 2
    12 2 7 switch R 0
    20 2 0 wakeup 7 2
    25 2 0 switch R 7`;

  test('has the real threads, CPUs and times, at the step that records R', async () => {
    await openSketch(RACE, { kernel: '5.10.0' });
    const { scenario, step } = raceOfSleep('mine.txt');
    expect(parseScenario(scenario).observed).toEqual({
      trace: 'mine.txt',
      kernel: '5.10.0',
      sleeper: 't7[7]',
      sleeperCpu: 2,
      waker: 't9[9]',
      wakerCpu: 1,
      wakingAt: '100.000010000',
      switchAt: '100.000012000',
      wakeupAt: '100.000020000',
    });
    const { programs, steps } = play(scenario);
    expect([programs.A.name, programs.B.name]).toEqual(['CPU 2', 'CPU 1']);
    expect(steps[step].text).toContain('records R for a task that slept');
    expect(steps.at(-1).ending.message).toMatch(/^t7\[7\] slept, but/);
  });

  test('names no waker without sched_waking', async () => {
    await openSketch(RACE.replace('10 1 9 waking 7 2\n', ''), { kernel: '5.10.0' });
    const { scenario } = raceOfSleep('mine.txt');
    expect(scenario.observed).not.toHaveProperty('waker');
    expect(play(scenario).programs.B).toMatchObject({ name: 'CPU B', role: 'wakes p' });
  });

  test('starts the decoder on the R that was recorded', async () => {
    await openSketch(RACE, { kernel: '5.10.0' });
    const { decoder } = parseScenario(raceOfSleep('').scenario);
    expect(decodeState(decoder)).toMatchObject({
      letters: 'R',
      meaning: expect.stringContaining('a sleep that the wakeup race'),
    });
  });

  test('is that of the sleep asked for, and of nothing else', async () => {
    const { index: thread } = threadOf(await openSketch(RACE, { kernel: '5.10.0' }), 7);
    expect(raceOfSleep('', { thread, ns: 15_000 }).scenario.observed.sleeper).toBe('t7[7]');
    expect(raceOfSleep('', { thread, ns: 5000 })).toBeUndefined();
    await openSketch(RACE, { kernel: '6.1.0' });
    expect(raceOfSleep('')).toBeUndefined();
  });

  test('is found in a real recording of Linux 5.10', async () => {
    await openPaths(samplePath('race-5.10.trace.dat.xz'));
    const { observed } = raceOfSleep('race').scenario;
    // As trace-cmd report -t prints the three events.
    expect(observed).toMatchObject({
      sleeper: 'futex-0[142]',
      sleeperCpu: 0,
      waker: 'futex-1[143]',
      wakerCpu: 1,
      wakingAt: '7.934388483',
      switchAt: '7.934389996',
      wakeupAt: '7.934485277',
    });
  });
});
