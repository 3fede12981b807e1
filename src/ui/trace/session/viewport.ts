import type { TimeRange } from '../../../base/tracks';

const MIN_SPAN_NS = 50;
/** When a slice is fitted, this much of its length is shown on each side. */
const FIT_MARGIN = 0.35;

export const contains = ({ fromNs, toNs }: TimeRange, ns: number) => fromNs <= ns && ns <= toNs;

export function clampViewport({ fromNs, toNs }: TimeRange, durationNs: number): TimeRange {
  const whole = Math.max(durationNs, MIN_SPAN_NS);
  const span = Math.min(Math.max(toNs - fromNs, MIN_SPAN_NS), whole);
  const start = Math.min(Math.max((fromNs + toNs - span) / 2, 0), whole - span);
  return { fromNs: start, toNs: start + span };
}

/** A factor below 1 zooms in. `aboutNs` stays where it is on screen. */
export function zoomed({ fromNs, toNs }: TimeRange, factor: number, aboutNs: number): TimeRange {
  const scale = Math.max(factor, MIN_SPAN_NS / (toNs - fromNs));
  return { fromNs: aboutNs - (aboutNs - fromNs) * scale, toNs: aboutNs + (toNs - aboutNs) * scale };
}

/** Moved by a share of its width. */
export function panned({ fromNs, toNs }: TimeRange, share: number): TimeRange {
  const shift = share * (toNs - fromNs);
  return { fromNs: fromNs + shift, toNs: toNs + shift };
}

export function withMargins({ fromNs, toNs }: TimeRange): TimeRange {
  const margin = FIT_MARGIN * (toNs - fromNs);
  return { fromNs: fromNs - margin, toNs: toNs + margin };
}
