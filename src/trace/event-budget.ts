import { TooLargeError } from '../base/load-limits';
import { formatCount } from '../base/units';

/** A forecast is trusted once this share of the budget is used: a file may begin densely. */
const EVIDENCE = 0.05;
/** Closer to the budget than this, only the real count decides. */
const MARGIN = 1.25;

/** Foresees the number of events from a reader's progress, and refuses too many. */
export class EventBudget {
  private share = 0;
  /** Each file of a recording counts its progress from 0. */
  private countBeforeFile = 0;

  constructor(
    readonly maxEvents: number,
    /** False where only a range of time is kept: its events lie anywhere in the file. */
    private readonly isSpreadEvenly: boolean,
  ) {}

  progress(share: number, count: number): void {
    if (share < this.share || share === 0) this.countBeforeFile = count;
    this.share = share;
    const expected = count * this.growth(count);
    const hasEvidence = count - this.countBeforeFile >= EVIDENCE * this.maxEvents;
    if (hasEvidence && expected > MARGIN * this.maxEvents) {
      throw new TooLargeError(
        `This trace has about ${formatCount(Number(expected.toPrecision(2)))} events, and the limit is ${formatCount(this.maxEvents)}.`,
      );
    }
  }

  /** How many times `count` the end will probably bring; 1 if that is unknown. */
  growth(count: number): number {
    if (this.share === 0 || count === 0 || !this.isSpreadEvenly) return 1;
    return (this.countBeforeFile + (count - this.countBeforeFile) / this.share) / count;
  }

  exceeded(): TooLargeError {
    return new TooLargeError(
      `This trace has more than the limit of ${formatCount(this.maxEvents)} events.`,
    );
  }
}
