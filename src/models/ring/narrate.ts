// One sentence for each thing that the model reports, and the function that it stands for.
import { formatCount, plural } from '../../base/units';
import type { RingOp } from '../../scenario/ring';
import type { Header, RingEvent } from './events';

export interface Narration {
  sentence: string;
  /** Null for what the hardware does, and for an op without effect. */
  kernelFunction: string | null;
}

/** Routine work on consecutive blocks of a large ring, told as one step. */
export interface Scan {
  first: number;
  swaps: number;
  entries: number;
}

type EventOf<Kind extends RingEvent['kind']> = Extract<RingEvent, { kind: Kind }>;

const say = (kernelFunction: string | null, sentence: string) => ({ kernelFunction, sentence });
const blockName = (block: number) => `block ${formatCount(block)}`;
const blocks = (count: number) => plural(count, 'block');
const samples = (count: number) => plural(count, 'sample');
const entries = (count: number) => plural(count, 'entry', 'entries');

function headerText({ full, alert, overflow }: Header): string {
  return `{f=${+full}, a=${+alert}, overflow=${overflow}}`;
}

function ignoredReason(op: RingOp['op']): string {
  if (op === 'start') return 'the event is running already';
  if (op === 'interrupt') return 'no alert is pending';
  if (op === 'read') return 'no published block is unread';
  return 'the event is not running';
}

function sampleSentence(event: EventOf<'sample'>): string {
  const { stored, closed, lost, overwritten, alertBlock } = event;
  const deeds = [
    (stored > 0 || lost === 0) &&
      `stores ${samples(stored)}${overwritten > 0 ? ` (${formatCount(overwritten)} over samples that were never read)` : ''}`,
    closed > 0 && `sets f in ${blocks(closed)}`,
    alertBlock !== null && `raises an alert (${blockName(alertBlock)} has a=1)`,
    lost > 0 && `drops ${samples(lost)} (${blockName(event.block)} is still full)`,
  ].filter((deed) => deed !== false);
  const list =
    deeds.length > 2
      ? `${deeds.slice(0, -1).join(', ')}, and ${deeds.at(-1)}`
      : deeds.join(' and ');
  return `${event.racing ? 'Between the load and the swap, the' : 'The'} hardware ${list}.`;
}

function endSentence({ reason, count, woke }: EventOf<'end'>): string {
  const what = {
    alert: `The handler publishes the ${blocks(count)} up to the alert mark, without looking at f`,
    'already-full': `The handler publishes ${blocks(count)} more, up to that mark, to try another`,
    overflow: `The handler logs the overflow and publishes all the free space, ${blocks(count)}, old contents included`,
    stop: `The driver publishes the ${plural(count, 'full block')} from the head, but never past the alert mark`,
  }[reason];
  return `${what}${woke ? '; that crosses the watermark and wakes the reader' : ''}.`;
}

function growSentence({ ratio, wanted, added, droppedAlert }: EventOf<'grow'>): string {
  const loss = `From the overflow average the driver rates the loss at ${formatCount(ratio)}%`;
  if (wanted === 0) return `${loss}, and accepts up to 5% without growing the ring.`;
  if (added === 0) return `${loss}, but the ring is at its limit.`;
  return `${loss} and appends ${blocks(added)}${droppedAlert ? '; disabling the facility for that drops the pending alert' : ''}.`;
}

function readSentence({ count, fresh, stale }: EventOf<'read'>): string {
  const staleSlots =
    stale > 0 ? `, and ${plural(stale, 'stale slot')} that it cannot tell from them` : '';
  return `The reader copies ${blocks(count)} and moves the tail: ${plural(fresh, 'new sample')}${staleSlots}.`;
}

function narrateSwap(event: EventOf<'load' | 'swap' | 'retry'>): string {
  const block = blockName(event.block);
  if (event.kind === 'load') {
    return `The driver loads the header of ${block} once: ${headerText(event.header)}.`;
  }
  const attempt = `Swap ${formatCount(event.attempt)} on ${block}`;
  if (event.kind === 'retry') {
    return `${attempt} fails: it expects ${headerText(event.from)} but finds ${headerText(event.found)}, and starts again from that.`;
  }
  const stored = headerText({ full: false, alert: event.alert, overflow: 0 });
  return `${attempt} succeeds: ${headerText(event.from)} becomes ${stored}.`;
}

export function narrateScan(event: EventOf<'swap' | 'collect'>, scan: Scan): Narration {
  const range = `from ${blockName(scan.first)} to ${formatCount(event.block)}`;
  const swaps = `resets ${plural(scan.swaps, 'trailer')}, each at the first swap`;
  return event.kind === 'swap' && event.site === 'aux_reset_buffer'
    ? say(event.site, `Going ${range}, the driver ${swaps}.`)
    : say(
        'hw_perf_event_update',
        `Going ${range}, the driver delivers ${entries(scan.entries)} and ${swaps}.`,
      );
}

export function narrate(event: RingEvent): Narration {
  switch (event.kind) {
    case 'ignored':
      return say(null, `“${event.op}” does nothing: ${ignoredReason(event.op)}.`);
    case 'sample':
      return say(null, sampleSentence(event));
    case 'start':
      return event.alertBlock === null
        ? say('cpumsf_pmu_add', 'Sampling starts at block 0, and every block asks for an alert.')
        : say(
            'aux_output_begin',
            `The driver sets a in ${blockName(event.alertBlock)}, half way through the free space, and starts the hardware at ${blockName(event.block)}.`,
          );
    case 'stop':
      return say(
        'cpumsf_pmu_del',
        `Sampling is switched off${event.droppedAlert ? ', which drops the pending alert' : ''}.`,
      );
    case 'interrupt':
      return say(
        'cpumf_measurement_alert',
        'The CPU takes the alert; the hardware goes on sampling while the handler runs.',
      );
    case 'tick':
      return say(
        'cpumsf_pmu_enable',
        'Perf core disables and re-enables the PMU; with no overflow average to act on, nothing changes.',
      );
    case 'load':
    case 'swap':
    case 'retry':
      return say(event.site, narrateSwap(event));
    case 'collect':
      return say(
        'hw_collect_samples',
        `The driver ${event.header.full ? 'delivers' : 'flushes'} the ${entries(event.entries)} of ${blockName(event.block)}${event.header.overflow > 0 ? ` and counts its overflow of ${formatCount(event.header.overflow)}` : ''}.`,
      );
    case 'caught-up':
      return say(
        'hw_perf_event_update',
        `The next one, ${blockName(event.block)}, is not full, so the handler has caught up.`,
      );
    case 'average':
      return say(
        'hw_perf_event_update',
        `The overflow average becomes ceil((${event.before} + ${event.sum}) / (1 + ${blocks(event.blocks)})) = ${event.after}.`,
      );
    case 'grow':
      return say('sfb_account_overflows', growSentence(event));
    case 'begin':
      return say(
        'perf_aux_output_begin',
        `Perf core grants ${plural(event.range, 'free block')} from the head${event.alertBlock === null ? '' : `, and the driver picks ${blockName(event.alertBlock)} for the next alert`}.`,
      );
    case 'begin-full':
      return say(
        'perf_aux_output_begin',
        `The reader has freed nothing, so ${event.starting ? 'the start fails with EINVAL' : 'the driver logs that the buffer is full, and perf core disables the event'}.`,
      );
    case 'begin-nested':
      return say(
        'perf_aux_output_begin',
        'The handle of the start that failed is still open, so this one fails with EINVAL.',
      );
    case 'no-room':
      return say(
        'aux_output_begin',
        'One free block is not enough: the start fails with ENOMEM, and leaves its handle open.',
      );
    case 'prepare':
      return say(
        'aux_output_begin',
        `Sampling is off, so plain stores clear the trailers of the ${blocks(event.count)} that the reader has freed.`,
      );
    case 'already-full':
      return say(
        'aux_set_alert',
        `The hardware has already filled ${blockName(event.block)}, so an alert set there would never fire.`,
      );
    case 'reset':
      return say(
        'aux_reset_buffer',
        `The empty mark moves to ${blockName(event.block)}; the handler has found ${event.overflow > 0 ? `an overflow of ${samples(event.overflow)}` : 'no overflow'}.`,
      );
    case 'end':
      return say('perf_aux_output_end', endSentence(event));
    case 'disarm':
      return say(
        'aux_output_end',
        `The driver clears a in ${blockName(event.block)}; what it has not published stays behind.`,
      );
    case 'read':
      return say('__auxtrace_mmap__read', readSentence(event));
  }
}
