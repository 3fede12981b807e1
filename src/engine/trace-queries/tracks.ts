import type { Analysis } from '../../analysis/analyse';
import type { Lanes } from '../../analysis/lanes';
import { LevelOfDetail, type Grid, type LanePicture } from '../../analysis/level-of-detail';
import { isHardInterrupt } from '../../analysis/interrupts/interrupt-lanes';
import { markerText } from '../../analysis/spans/markers';
import { CPU_IDLE, CPU_UNKNOWN, CpuUse, InterruptUse, STATE_COUNT } from '../../base/thread-state';
import { currentAnalysis } from '../open-analysis';

/** `t12` is the thread with index 12, and `c3` is CPU 3. */
export type TrackKey = `${'t' | 'c'}${number}`;

export interface TrackPicture {
  /** A thread's states, or a CPU's threads. */
  main: LanePicture;
  /** Its values are an `InterruptUse`. */
  interrupts?: LanePicture;
  /** In these two, a negative value and category 0 mean none. */
  lockWaits?: LanePicture;
  spans?: LanePicture & { labels: string[] };
  /** The columns that hold a mark. */
  marks?: number[];
}

/** A span narrower than this has no room for its name. */
const LABEL_COLUMNS = 12;

function levelsOf({ schedule, interrupts, markers, locks }: Analysis) {
  const present = (lanes?: Lanes) =>
    lanes && new LevelOfDetail(lanes, 2, (value) => Number(value >= 0));
  const interruptUse = (row: number) =>
    row < 0
      ? InterruptUse.None
      : isHardInterrupt(schedule.trace, row)
        ? InterruptUse.Hard
        : InterruptUse.Soft;
  const cpuUse = (value: number) =>
    value === CPU_UNKNOWN ? CpuUse.Unknown : value === CPU_IDLE ? CpuUse.Idle : CpuUse.Busy;
  return {
    states: new LevelOfDetail(schedule.states, STATE_COUNT, (state) => state),
    cpus: new LevelOfDetail(schedule.cpus, 3, cpuUse),
    interrupts: interrupts && new LevelOfDetail(interrupts, 3, interruptUse),
    interruptUse,
    lockWaits: present(locks.lanes),
    spans: present(markers?.spans),
  };
}

const levelsByAnalysis = new WeakMap<Analysis, ReturnType<typeof levelsOf>>();

function levels() {
  const analysis = currentAnalysis();
  if (!levelsByAnalysis.has(analysis)) levelsByAnalysis.set(analysis, levelsOf(analysis));
  return levelsByAnalysis.get(analysis)!;
}

function markedColumns(marks: Lanes, thread: number, { fromNs, stepNs, columns }: Grid): number[] {
  const marked: number[] = [];
  let next = Math.max(marks.sliceAt(thread, fromNs - 0.5) + 1, marks.first[thread]);
  while (next < marks.end[thread]) {
    const column = Math.max(Math.floor((marks.startNs(next) - fromNs) / stepNs), 0);
    if (column >= columns) break;
    marked.push(column);
    next = Math.max(marks.sliceAt(thread, fromNs + (column + 1) * stepNs), next) + 1;
  }
  return marked;
}

function threadPicture(thread: number, grid: Grid): TrackPicture {
  const { schedule, markers } = currentAnalysis();
  const { states, lockWaits, spans } = levels();
  const labelled = (picture: LanePicture) => ({
    ...picture,
    labels: Array.from({ length: picture.slices.length / 3 }, (_, index) => {
      const [fromNs, toNs, row] = picture.slices.subarray(3 * index);
      return row >= 0 && toNs - fromNs > LABEL_COLUMNS * grid.stepNs
        ? markerText(schedule.trace, row)
        : '';
    }),
  });
  return {
    main: states.picture(thread, grid),
    lockWaits: lockWaits?.picture(thread, grid),
    spans: spans && labelled(spans.picture(thread, grid)),
    marks: markers && markedColumns(markers.marks, thread, grid),
  };
}

function cpuPicture(cpu: number, grid: Grid): TrackPicture {
  const { cpus, interrupts, interruptUse } = levels();
  const picture = interrupts?.picture(cpu, grid);
  if (picture)
    picture.slices = picture.slices.map((value, at) =>
      at % 3 === 2 ? interruptUse(value) : value,
    );
  return { main: cpus.picture(cpu, grid), interrupts: picture };
}

/** `keys` are TrackKeys, joined by spaces so that the page can compare two questions cheaply. */
export function trackPictures(keys: string, fromNs: number, stepNs: number, columns: number) {
  const grid = { fromNs, stepNs, columns };
  const tracks = (keys.match(/\S+/g) ?? []) as TrackKey[];
  const pictureOf = (key: TrackKey) =>
    (key[0] === 't' ? threadPicture : cpuPicture)(Number(key.slice(1)), grid);
  return { grid, tracks: new Map(tracks.map((key) => [key, pictureOf(key)])) };
}

/** For each column of the whole trace, how many CPUs were busy on average. */
export function overview(columns: number): Float32Array {
  const { cpus, trace } = currentAnalysis().schedule;
  const grid = { fromNs: 0, stepNs: trace.durationNs / columns, columns };
  const busy = new Float32Array(columns);
  for (let cpu = 0; cpu < cpus.count; cpu++) {
    levels().cpus.eachColumn(
      cpu,
      grid,
      (column, timeNs) => (busy[column] += timeNs[CpuUse.Busy] / grid.stepNs),
    );
  }
  return busy;
}
