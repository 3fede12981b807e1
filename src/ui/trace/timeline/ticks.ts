import { tickStep } from 'd3';
import type { TimeRange } from '../../../base/tracks';
import { formatTimestamp } from '../../../base/units';

/** Ticks need only the low digits of the base, which a double holds exactly. */
const BASE_MODULUS = 10n ** 15n;

/** Round times on the clock that starts at `baseNs`, as far apart as their labels need. */
export function ticksOf({ fromNs, toNs }: TimeRange, baseNs: bigint, widthInRem: number) {
  const decimalsFor = (stepNs: number) =>
    Math.min(Math.max(9 - Math.floor(Math.log10(stepNs)), 0), 9);
  const longest = formatTimestamp(baseNs, toNs, decimalsFor((toNs - fromNs) / 20)).length;
  const count = Math.max(widthInRem / (0.6 * longest + 2.5), 1);
  const stepNs = Math.max(tickStep(fromNs, toNs, count), 1);
  const phase = Number(baseNs % BASE_MODULUS) % stepNs;
  const ticks = [];
  for (let ns = Math.ceil((fromNs + phase) / stepNs) * stepNs - phase; ns <= toNs; ns += stepNs) {
    ticks.push({ ns, label: `${formatTimestamp(baseNs, ns, decimalsFor(stepNs))} s` });
  }
  return ticks;
}
