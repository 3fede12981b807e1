import type { TraceSink } from '../../trace/sink';

/** The shortest scheduler events fill a page of 4 KiB with about this many. */
const EVENTS_PER_PAGE = 128;

/**
 * A bundle's error gives the start of a kernel page whose rest Perfetto skipped, not where the skip
 * began. So a gap may follow any of the events that such a page could hold.
 */
export class SkippedPages {
  private readonly pageTimes: bigint[];
  private doubtfulEvents = 0;

  constructor(
    private readonly sink: TraceSink,
    private readonly cpu: number,
    pageTimes: bigint[],
  ) {
    this.pageTimes = pageTimes.toSorted((a, b) => Number(b - a));
  }

  /** Call before each of the bundle's events. */
  before(time: number): void {
    const { pageTimes, sink } = this;
    while (pageTimes.length > 0 && sink.clock.fromBigInt(pageTimes[pageTimes.length - 1]) < time) {
      pageTimes.pop();
      this.doubtfulEvents = EVENTS_PER_PAGE;
    }
    if (this.doubtfulEvents-- > 0) sink.loss(this.cpu, null, 'unread');
  }

  finish(): void {
    if (this.pageTimes.length > 0 || this.doubtfulEvents > 0)
      this.sink.loss(this.cpu, null, 'unread');
  }
}
