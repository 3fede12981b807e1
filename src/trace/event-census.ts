import { MAX_TYPES } from './event-type';
import { UNKNOWN_CPU, type EventColumns, type Row } from './trace';

/** What is counted in each batch of events while that is still in the processor's cache. */
export class EventCensus {
  readonly typeCounts = new Uint32Array(MAX_TYPES);
  readonly cpuCounts = new Uint32Array(UNKNOWN_CPU + 1);
  /** Where each run of rising times starts. */
  readonly runStarts: Row[] = [0];
  private lastTime = -Infinity;

  constructor(private readonly batch: Pick<EventColumns, 'time' | 'cpu' | 'type'>) {}

  readonly take = (count: number, firstRow: Row): void => {
    const { time, cpu, type } = this.batch;
    const { typeCounts, cpuCounts } = this;
    let { lastTime } = this;
    for (let at = 0; at < count; at++) {
      typeCounts[type[at]]++;
      cpuCounts[cpu[at]]++;
      if (time[at] < lastTime) this.runStarts.push(firstRow + at);
      lastTime = time[at];
    }
    this.lastTime = lastTime;
  };
}
