import { describe, expect, it } from 'vitest';
import { EventBudget } from '../../src/trace/event-budget';
import { eventsOf, noticesOf } from '../support/events';
import { readContent, readPaths, samplePath, stackOf } from '../support/read';

const waking = (seconds, cpu) =>
  `a-1 [00${cpu}] d..2. ${seconds.toFixed(6)}: sched_waking: comm=b pid=2 prio=120 target_cpu=000\n`;
const lost = (cpu, count) => `CPU:${cpu} [LOST ${count} EVENTS]\n`;
const secondsOf = (trace) => eventsOf(trace).map(({ ns }) => Number(ns) / 1e9);

describe('a load filter', () => {
  it.each(['perf-futex-6.12.perf.data.xz', 'owner-eprobe-6.12.trace.dat.xz'])(
    'keeps just the events of %s that a whole load has in the range',
    async (name) => {
      const whole = await readPaths([samplePath(name)]);
      const [fromNs, toNs] = [0.4, 0.45].map((share) => Math.round(share * whole.durationNs));
      const filter = { fromSeconds: fromNs / 1e9, toSeconds: toNs / 1e9 };
      const part = await readPaths([samplePath(name)], { filter });
      const { time, offsets } = whole.events;
      const rows = [...whole.order].filter((row) => time[row] >= fromNs && time[row] <= toNs);
      expect(rows.length).toBeGreaterThan(0);
      expect(part.baseNs).toBe(whole.baseNs + BigInt(time[rows[0]]));
      expect(
        [...part.order].map((row) => [part.events.offsets.of(row), stackOf(part, row)]),
      ).toEqual(rows.map((row) => [offsets.of(row), stackOf(whole, row)]));
    },
  );

  it('counts from the earliest event, wherever it is in the file', async () => {
    const text = waking(12, 0) + waking(13, 0) + waking(14, 0) + waking(10, 1) + waking(12.5, 1);
    const trace = await readContent(text, { filter: { fromSeconds: 2, toSeconds: 3 } });
    expect(secondsOf(trace)).toEqual([12, 12.5, 13]);
    expect(noticesOf(trace, 'filtered')[0]).toContain(
      'events from 2 s to 3 s of this 4.00 s recording, and left out 2 of its 5 events',
    );
  });

  it("says so when the range's end seems to be on the recording's own clock", async () => {
    const trace = await readContent(waking(10, 0) + waking(11, 0), { filter: { toSeconds: 10.5 } });
    expect(noticesOf(trace, 'filtered')).toEqual([]);
    expect(noticesOf(trace, 'whole-range')[0]).toMatch(
      /^Nothing was left out.* give the range from 0 s to 0.5 s/,
    );
  });

  it('keeps the losses that touch the range, and no others', async () => {
    const text = [10, 11, 12, 13, 14, 15]
      .map((s) => waking(s, 0) + lost(0, 2 ** (s - 10)))
      .join('');
    const trace = await readContent(text, { filter: { fromSeconds: 1.5, toSeconds: 3.5 } });
    expect(trace.coverage.gaps.map(({ count }) => count)).toEqual([2, 4, 8]);
    expect(trace.lost).toBe(14);
  });

  it('keeps the scheduler events alone', async () => {
    const path = samplePath('perf-futex-6.12.perf.data.xz');
    const whole = eventsOf(await readPaths([path]));
    const part = eventsOf(await readPaths([path], { filter: { schedulerOnly: true } }));
    expect(part.length).toBeLessThan(whole.length);
    expect(part).toEqual(whole.filter(({ name }) => /^(sched_(?!stat)|task_)/.test(name)));
  });

  it('refuses a range that is backwards or empty', async () => {
    const read = (filter) => readContent(waking(10, 0) + waking(11, 0), { filter });
    await expect(read({ fromSeconds: 2, toSeconds: 1 })).rejects.toThrow('not after its start');
    await expect(read({ fromSeconds: 10 })).rejects.toThrow(
      'no events from 10 s to the end. It is 1.00 s long',
    );
  });
});

describe('the event budget', () => {
  const text = Array.from({ length: 5000 }, (_, index) => waking(10 + index / 1000, 0)).join('');

  it('refuses early, with a forecast', async () => {
    let read = 0;
    const onProgress = ({ share }) => (read = share);
    await expect(
      readContent(text, { maxEvents: 2000, chunkBytes: 4096, onProgress }),
    ).rejects.toMatchObject({
      name: 'TooLargeError',
      message: 'This trace has about 5,000 events, and the limit is 2,000.',
    });
    expect(read).toBeLessThan(0.05);
  });

  it('holds exactly, and counts only what the filter keeps', async () => {
    const read = (options) => readContent(text, { chunkBytes: 4096, ...options });
    await expect(read({ maxEvents: 4999 })).rejects.toThrow('more than the limit of 4,999');
    expect((await read({ maxEvents: 5000 })).events.count).toBe(5000);
    expect((await read({ maxEvents: 1001, filter: { toSeconds: 1 } })).events.count).toBe(1001);
  });

  it("does not take a companion's first chunk for the whole recording's", () => {
    const budget = new EventBudget(1000, true);
    budget.progress(0.99, 900);
    expect(() => budget.progress(0.01, 900)).not.toThrow();
  });
});
