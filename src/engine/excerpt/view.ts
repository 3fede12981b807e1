import * as v from 'valibot';
import type { Analysis } from '../../analysis/analyse';
import type { TimeRange } from '../../base/tracks';
import { viewSchema, type StoredTrack, type StoredView } from '../../scenario/trace';

/** These point outside the range, or into the whole recording. */
const LEFT_OUT = ['symbolFiles', 'compare'];
const MAX_SEARCH_LENGTH = 1000;

/** In the excerpt's times, without what lies outside it. */
export function shiftedView(stored: StoredView, cut: TimeRange): StoredView {
  const view = v.parse(viewSchema, stored);
  const instant = (ns?: number) =>
    ns !== undefined && ns >= cut.fromNs && ns <= cut.toNs ? ns - cut.fromNs : undefined;
  const part = (range?: TimeRange) => {
    if (!range || (range.fromNs <= cut.fromNs && range.toNs >= cut.toNs)) return undefined;
    const [fromNs, toNs] = [Math.max(range.fromNs, cut.fromNs), Math.min(range.toNs, cut.toNs)];
    return fromNs < toNs ? { fromNs: fromNs - cut.fromNs, toNs: toNs - cut.fromNs } : undefined;
  };
  const track = (each: StoredTrack): StoredTrack =>
    'tid' in each && each.bornNs !== undefined
      ? { tid: each.tid, bornNs: each.bornNs - cut.fromNs }
      : each;
  const { selection, pins, locks, span } = view;
  const isSpanKept = span && span.fromNs <= cut.toNs && span.toNs >= cut.fromNs;
  return {
    ...Object.fromEntries(Object.entries(view).filter(([key]) => !LEFT_OUT.includes(key))),
    viewport: part(view.viewport),
    range: part(view.range),
    cursorNs: instant(view.cursorNs),
    selection: selection && { ...track(selection), ns: instant(selection.ns) },
    span: isSpanKept
      ? { ...span, fromNs: span.fromNs - cut.fromNs, toNs: span.toNs - cut.fromNs }
      : undefined,
    tab: view.tab === 'compare' ? undefined : view.tab,
    pins: pins?.map(track),
    locks: locks && { ...locks, atNs: undefined, wait: undefined },
  };
}

/** Leaves out each setting that may hold free text: one whose schema takes any word in its place. */
function withoutText<Settings extends object>(
  settings: Settings,
  isValid: (changed: object) => boolean,
): Partial<Settings> {
  const entries = Object.entries(settings).flatMap(([key, value]: [string, unknown]) => {
    const fits = (other: unknown) => isValid({ ...settings, [key]: other });
    if (typeof value === 'string') return fits('\0') ? [] : [[key, value]];
    if (typeof value !== 'object' || value === null) return [[key, value]];
    const rest = Array.isArray(value)
      ? value.filter((item) => typeof item === 'number')
      : withoutText(value, fits);
    return fits(rest) ? [[key, rest]] : [];
  });
  return Object.fromEntries(entries) as Partial<Settings>;
}

/** The thread search becomes a list of tids, where that fits. */
export function namelessView(view: StoredView, analysis: Analysis): StoredView {
  const isNameless = (each: StoredTrack) => 'tid' in each || /^(cpu|disk):[\d,]+$/.test(each.track);
  const { selection, pins, colourBy, collapsed, ...rest } = view;
  const groups = analysis.tracks.map(({ owner }) => typeof owner === 'object' && owner.group);
  const { threads = [] } = analysis.scopeOf({ search: view.search });
  const search = Array.from(threads, (thread) => `[${analysis.threads[thread].tid}]`).join(',');
  return {
    ...withoutText(rest, (changed) => v.is(viewSchema, changed)),
    search: search.length <= MAX_SEARCH_LENGTH ? search : undefined,
    collapsed: collapsed?.filter((group) => typeof group === 'number' || groups.includes(group)),
    colourBy: analysis.tracks.find(({ id }) => id === colourBy && /^[a-z]+$/.test(id))?.id,
    selection: selection && isNameless(selection) ? selection : undefined,
    pins: pins?.filter(isNameless),
  };
}
