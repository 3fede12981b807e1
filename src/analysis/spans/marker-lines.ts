/** atrace's lines in trace_marker. Perfetto's track events are read into the same. */
import { MARKER } from '../../trace/events/markers';
import type { Row, Trace } from '../../trace/trace';
import { heldCounts, withOuterEnds } from '../recorded-events';

export type Marker =
  | { kind: 'begin' | 'mark'; name: string }
  | { kind: 'end' }
  /** `key` pairs the two ends. `row` is the title of the timeline's row, within the process. */
  | { kind: 'async-begin' | 'async-end'; pid: number; row: string; key: string; name: string }
  | { kind: 'counter'; pid: number; name: string; value: number };

export const markerLine = (trace: Trace, row: Row) => MARKER.line.text(trace, row);

const LINE = /^([BESFGHINC])\|(\d+)(?:\|(.*))?$/s;

export function parseMarker(line: string): Marker {
  const text = line.trimEnd();
  const [, letter, pidText, rest = ''] = LINE.exec(text) ?? [];
  if (letter === 'E' || /^E(\||$)/.test(text)) return { kind: 'end' };
  if (letter === 'B') return { kind: 'begin', name: rest };
  const [pid, parts] = [Number(pidText), rest.split('|')];
  const cookie = parts.at(-1)!;
  if ((letter === 'S' || letter === 'F') && parts.length > 1) {
    const name = parts.slice(0, -1).join('|');
    return {
      kind: letter === 'S' ? 'async-begin' : 'async-end',
      pid,
      row: name,
      key: `${pid}|${rest}`,
      name,
    };
  }
  if ((letter === 'G' || letter === 'H') && parts.length > 1) {
    const name = parts.slice(1, -1).join('|');
    return {
      kind: letter === 'G' ? 'async-begin' : 'async-end',
      pid,
      row: parts[0] || name,
      key: `${pid}|${parts[0]}||${cookie}`,
      name,
    };
  }
  const at =
    letter === 'C'
      ? parts.findIndex((part, index) => index > 0 && /^-?\d+(\.\d+)?(e[-+]?\d+)?$/i.test(part))
      : -1;
  if (at > 0)
    return { kind: 'counter', pid, name: parts.slice(0, at).join('|'), value: Number(parts[at]) };
  return {
    kind: 'mark',
    name: letter === 'I' || letter === 'N' ? rest.replace('|', letter === 'N' ? ': ' : '|') : text,
  };
}

/** Each marker in time order. Lines repeat, so each is parsed once. */
export function eachMarker(trace: Trace, take: (marker: Marker, row: Row) => void): void {
  const { events, types } = trace;
  const isMarker = types.map(({ kind, id }) => kind === MARKER && heldCounts(trace)[id] > 0);
  const parsed = new Map<number, Marker>();
  for (const row of isMarker.includes(true) ? withOuterEnds(trace).order : []) {
    if (!isMarker[events.type[row]]) continue;
    const id = MARKER.line.id(events, row);
    if (!parsed.has(id)) parsed.set(id, parseMarker(markerLine(trace, row)));
    take(parsed.get(id)!, row);
  }
}
