import { formatCount, plural } from '../../base/units';
import type { Notice } from '../../trace/trace';

const LISTED_NAMES = 5;

function listed(names: string[]): string {
  const more = names.length - LISTED_NAMES;
  return (
    names.slice(0, LISTED_NAMES).join(', ') + (more > 0 ? ` and ${formatCount(more)} more` : '')
  );
}

/** Counts what could not be read in full. */
export class Tally {
  malformed = 0;
  unknownIds = 0;
  unknownTypes = 0;
  untimed = 0;
  offCpuTotals = 0;
  impossibleCpus = 0;
  damagedBytes = 0;
  hardwareTraces = 0;
  throttles = 0;
  /** The sums of the LOST and LOST_SAMPLES records, which mostly count the same events. */
  lost = 0;
  lostSamples = 0;
  /** Names of tracepoints. */
  readonly withoutFormat: string[] = [];
  readonly thinned: string[] = [];

  get unplaced(): number {
    return this.lostSamples - this.lost;
  }

  skipMalformed(): void {
    this.malformed++;
  }

  notices(): Notice[] {
    const { unplaced } = this;
    const all: [count: number, kind: string, message: string][] = [
      [
        this.malformed,
        'skipped-records',
        `Skipped ${plural(this.malformed, 'damaged record')}, too short for the fields that should be there.`,
      ],
      [
        this.damagedBytes,
        'skipped-records',
        `Skipped ${plural(this.damagedBytes, 'byte')} after a record with an impossible size, up to where sound records follow.`,
      ],
      [
        this.impossibleCpus,
        'skipped-records',
        `Skipped ${plural(this.impossibleCpus, 'damaged record')}, from a CPU that the machine does not have.`,
      ],
      [
        this.offCpuTotals,
        'no-timestamps',
        `--off-cpu wrote ${plural(this.offCpuTotals, 'total')} for the whole recording. A total has no time of its own, so all are listed at one instant.`,
      ],
      [
        this.unknownIds,
        'skipped-records',
        `Skipped ${plural(this.unknownIds, 'record')} whose id belongs to no event in the file's header.`,
      ],
      [
        this.unknownTypes,
        'skipped-records',
        `Skipped ${plural(this.unknownTypes, 'record')} of a type that perfloupe does not know.`,
      ],
      [
        this.hardwareTraces,
        'skipped-records',
        `Skipped ${plural(this.hardwareTraces, 'block')} of hardware trace data (AUXTRACE), which perfloupe does not decode.`,
      ],
      [
        this.untimed,
        'no-timestamps',
        `Found no timestamp on ${plural(this.untimed, 'event')}, so their time is unknown and all are shown at one instant. Record with -T.`,
      ],
      [
        this.throttles,
        'throttled',
        `The kernel throttled sampling ${plural(this.throttles, 'time')}, so some samples were never taken. Record at a lower frequency (-F).`,
      ],
      [
        unplaced,
        'lost-samples',
        `perf counted ${plural(unplaced, 'lost sample')} that no LOST record places in time. They are not in the total of lost events.`,
      ],
      [
        this.withoutFormat.length,
        'missing-formats',
        `The file does not describe the fields of ${listed(this.withoutFormat)}, so those events are listed as raw bytes and not analysed.`,
      ],
      [
        this.thinned.length,
        'sampled-tracepoints',
        `Only some occurrences of ${listed(this.thinned)} were recorded, because of -F or -c, so figures drawn from them are incomplete. Record with -c 1.`,
      ],
    ];
    return all.filter(([count]) => count > 0).map(([, kind, message]) => ({ kind, message }));
  }
}
