import { formatCount, formatDuration, plural } from '../../base/units';
import type { Timed } from '../../scenario/ring';
import { bufferedSamples, unreadBlocks, type Ring } from './ring';

export interface Verdict {
  sentence: string;
  tone: 'good' | 'warn' | 'bad';
}

/** What a timed run adds to the ring's own counts. */
export interface Ending {
  disabledAtUs: number | null;
  missed: number;
}

function harmsOf(
  { counts, handleOpen, running }: Ring,
  { disabledAtUs, missed }: Ending,
): string[] {
  const when = disabledAtUs === null ? '' : ` at ${formatDuration(disabledAtUs * 1000)}`;
  return [
    counts.lost > 0 && `${formatCount(counts.lost)} dropped at a full block`,
    counts.overwritten > 0 && `${formatCount(counts.overwritten)} overwritten unread`,
    counts.stale > 0 && `${plural(counts.stale, 'stale slot')} read as samples`,
    counts.fullMessages > 0 && `the buffer ran full${when}, which disabled the event`,
    handleOpen && !running && 'a failed start left its handle open, so no other can succeed',
    missed > 0 && `${formatCount(missed)} more were never taken`,
  ].filter((harm) => harm !== false);
}

/** The sentence for a run that lost nothing, if that says less than it seems to. */
function caveatOf({ setup }: Ring, { stalls = [], durationUs }: Timed, counts: string) {
  if (setup.mode === 'basic' && stalls.some(({ who }) => who === 'reader')) {
    return `A stall of the reader cannot reach this ring, since in basic mode the interrupt handler empties it: ${counts}. The stall would fill perf’s own buffer, which is not modelled.`;
  }
  if (stalls.some(({ atUs, forUs }) => atUs + forUs > durationUs)) {
    return `Nothing is dropped so far: ${counts}. The run ends before a stall does, so its harm may be yet to come.`;
  }
  return undefined;
}

export function verdictOf(ring: Ring, ending: Ending, timed?: Timed): Verdict {
  const { counts, blocks, setup } = ring;
  if (counts.produced === 0) return { tone: 'good', sentence: 'No sample has been taken yet.' };
  const delivered = `${formatCount(counts.delivered)} of ${plural(counts.produced, 'sample')} delivered`;
  const harms = harmsOf(ring, ending);
  if (harms.length > 0) {
    const growth = blocks > setup.blocks ? [`the ring grew to ${plural(blocks, 'block')}`] : [];
    return { tone: 'bad', sentence: `${[delivered, ...harms, ...growth].join('; ')}.` };
  }
  const left = bufferedSamples(counts);
  const isStranded = !ring.running && unreadBlocks(ring) === 0;
  const where = isStranded ? 'left behind by the stop' : 'still in the ring';
  const rest = left > 0 ? `, and ${formatCount(left)} ${where}` : '';
  const caveat = timed && caveatOf(ring, timed, delivered + rest);
  if (caveat) return { tone: 'warn', sentence: caveat };
  return { tone: 'good', sentence: `Nothing is dropped: ${delivered}${rest}.` };
}
