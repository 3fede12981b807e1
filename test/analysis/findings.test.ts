import { expect, test } from 'vitest';
import { openSketch } from '../support/schedule';

const messagesOf = async (lines, kind) =>
  (await openSketch(lines)).findings
    .filter((finding) => finding.kind === kind)
    .map(({ message }) => message);

const LATE_WAKEUP = `
  0 0 7 switch S 8
  0 1 9 switch S 0
  1000 0 8 waking 7
  5000 0 8 switch S 7
  6000 1 0 switch R 9`;

test('a late wakeup names who had the CPU', async () => {
  expect(await messagesOf(LATE_WAKEUP, 'wakeup-latency')).toEqual([
    't7[7] waited 4.00 ms for a CPU after its wakeup at 100.001 s; CPU 0 ran t8[8] for all of that time.',
  ]);
});

test('an idle CPU meanwhile is reported, with the doubt about affinity', async () => {
  const [message] = await messagesOf(LATE_WAKEUP, 'idle-cpu');
  expect(message).toMatch(/CPU 1 sat idle for 4.00 ms.*affinity/);
});

test('a thread that was migrated is blamed on the queue that it sat on', async () => {
  const [message] = await messagesOf(
    `0 0 7 switch S 8
     0 1 0 switch R 9
     1000 0 8 waking 7
     4000 1 9 migrate 7 0 1
     5000 1 9 switch S 7`,
    'wakeup-latency',
  );
  expect(message).toContain('CPU 0 ran t8[8] for 75%');
});

test('a sleep that an interrupt ends is not blamed on the interrupted thread', async () => {
  expect(
    await messagesOf(
      '0 0 7 switch D 8 \n 20000 0 8h waking 7 \n 20010 0 8 switch S 7',
      'uninterruptible-sleep',
    ),
  ).toEqual([
    't7[7] slept uninterruptibly for 20.0 ms at 100.000 s, until it was woken by a hard interrupt on CPU 0.',
  ]);
});

test('a wait with no end is given as a lower bound', async () => {
  const [message] = await messagesOf(
    '0 0 7 switch D 8 \n 20000 0 8 switch S 0',
    'uninterruptible-sleep',
  );
  expect(message).toContain('for at least 20.0 ms');
});

test('nobody is blamed for a wait that moved to another CPU at an unknown time', async () => {
  const lines =
    '0 0 0 switch R 8 \n 0 1 0 switch R 9 \n 1000 0 8 wakeup 7 0 \n 5000 1 9 switch S 7';
  expect(await messagesOf(lines, 'wakeup-latency')).toEqual([
    't7[7] waited 4.00 ms for a CPU after its wakeup at 100.001 s.',
  ]);
});

test('a sleep with no recorded wakeup is said to include the wait for a CPU', async () => {
  const [message] = await messagesOf(
    '0 0 7 switch D 8 \n 20000 0 8 switch S 7',
    'uninterruptible-sleep',
  );
  expect(message).toContain('includes any wait for a CPU');
});
