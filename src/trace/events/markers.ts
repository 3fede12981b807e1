import { declareEvent } from '../event-kind';

/** What a thread wrote to trace_marker, or through Perfetto's SDK. */
export const MARKER = declareEvent({
  name: 'print',
  aliases: /tracing_mark_write|track_event/,
  fields: { line: ['string', 'buf'] },
  // trace-cmd and perf put the function that wrote a marker before its text.
  forms: (name) =>
    name === 'print'
      ? ['ip={ip:text} buf={buf:text}', '{ip:text}: {buf:text}', '{buf:text}']
      : ['{buf:text}'],
});

/** The name of what Perfetto's SDK wrote: markers that did not pass through the kernel. */
export const TRACK_EVENT = 'track_event';
