import type { Unit } from '../../base/table';
import type { TrackId } from '../../base/tracks';
import type { Row } from '../../trace/trace';
import { LaneBuilder } from '../lane-builder';
import type { CounterTrack, OwnRows } from '../track';

/** Numbers over time, for rows that appear as their first number does. */
export class Series {
  private readonly rows = new Map<TrackId, { title: string; order: number; points: number[] }>();
  private readonly numbers: number[] = [];
  private readonly times: number[] = [];
  private readonly eventRows: Row[] = [];

  /** Points come in time order. Rows are shown by their `order`, and then as they came. */
  add(
    row: { id: TrackId; title: string; order?: number },
    ns: number,
    number: number,
    eventRow: Row = 0,
  ): void {
    if (!this.rows.has(row.id))
      this.rows.set(row.id, { title: row.title, order: row.order ?? 0, points: [] });
    this.rows.get(row.id)!.points.push(this.numbers.push(number) - 1);
    this.times.push(ns);
    this.eventRows.push(eventRow);
  }

  /** None if there was no point. */
  tracks(
    durationNs: number,
    { id, unit, ...owner }: { id: string; unit: Unit } & Omit<OwnRows, 'rows'>,
  ): CounterTrack[] {
    const { numbers } = this;
    const sorted = [...this.rows].sort(([, a], [, b]) => a.order - b.order);
    const lanes = new LaneBuilder(durationNs, numbers.length);
    for (const [, { points }] of sorted) {
      for (const point of points) lanes.push(this.eventRows[point], this.times[point], point);
      lanes.endLane();
    }
    const rows = sorted.map(([rowId, { title }]) => ({ id: rowId, title }));
    const track: CounterTrack = {
      kind: 'counter',
      id,
      title: owner.group,
      owner: { ...owner, rows },
      band: 'main',
      lanes: lanes.finish(),
      unit,
      numberOf: (point) => numbers[point],
    };
    return rows.length > 0 ? [track] : [];
  }
}
