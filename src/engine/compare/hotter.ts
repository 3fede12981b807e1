/** Profiles with no switches have no budget of time. What they can tell is which functions have more of the samples. */
import { rollup, sum } from 'd3';
import { sharedNames } from '../../base/frame-names';
import { formatPercent } from '../../base/units';
import { askBoth, type AskSide, type Both } from './side';

/** A share must grow by this much of what it was, by this much of all, and by this many standard errors. */
const LEAST = { ofItself: 0.25, ofAll: 0.01, errors: 4 };
const MAX_LISTED = 8;

export async function hotterFunctions(sides: Both<AskSide>): Promise<string[]> {
  const both = await askBoth(sides, (ask) => ask('leaves'));
  if (both.some(({ sampleCount }) => sampleCount === 0)) return [];
  const shared = sharedNames(both.map(({ leaves }) => leaves.map(({ frame }) => frame)));
  const [before, after] = both.map(({ leaves }) =>
    rollup(
      leaves,
      (own) => sum(own, ({ share }) => share),
      ({ frame }) => shared(frame).name,
    ),
  );
  const hotter = Array.from(after, ([name, to]) => ({ name, from: before.get(name) ?? 0, to }))
    .filter(({ from, to }) => {
      const mean = (from + to) / 2;
      const error = Math.sqrt(mean * (1 - mean) * sum(both, ({ sampleCount }) => 1 / sampleCount));
      return to - from >= Math.max(LEAST.ofItself * from, LEAST.ofAll, LEAST.errors * error);
    })
    .sort((a, b) => b.to - b.from - (a.to - a.from))
    .slice(0, MAX_LISTED);
  return hotter.length === 0
    ? ["No function's share of the samples grew by a quarter and beyond chance."]
    : hotter.map(
        ({ name, from, to }) =>
          `The share of the samples in ${name} grew from ${formatPercent(from)} to ${formatPercent(to)}.`,
      );
}
