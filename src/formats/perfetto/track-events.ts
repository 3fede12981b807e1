import { Context } from '../../base/event-context';
import type { EventType } from '../../trace/event-type';
import { MARKER, TRACK_EVENT } from '../../trace/events/markers';
import type { TraceSink } from '../../trace/sink';
import { UNKNOWN_CPU, UNKNOWN_TID } from '../../trace/trace';
import { viewOf } from '../magic';
import { Interned, type Sequence } from './sequence';
import { fieldsOf, type Wire } from './wire';

const Event = { type: 9, nameId: 10, track: 11, name: 23, counter: 30, doubleCounter: 44 } as const;
const Type = { Begin: 1, End: 2, Instant: 3, Counter: 4 } as const;
const Descriptor = { uuid: 1, name: 2, process: 3, thread: 4, parent: 5, staticName: 10 } as const;
const [PID, TID, THREAD_NAME, PROCESS_NAME] = [1, 2, 5, 6];

interface Track {
  name: string;
  pid: number;
  /** Of a thread's own track. */
  tid?: number;
}

/** In a marker's line, `|` separates the parts. */
const asPart = (text: string) => text.replaceAll('|', '¦');

function doubleOf({ low, high }: Wire): number {
  return viewOf(new Uint8Array(Uint32Array.of(low, high).buffer)).getFloat64(0, true);
}

/** The spans and counters of Perfetto's SDK, written as the lines that atrace has for them. */
export class TrackEvents {
  /** Those of a kind that has no such line. */
  skipped = 0;
  private readonly tracks = new Map<bigint, Track>();
  private type: EventType | undefined;

  constructor(private readonly sink: TraceSink) {}

  describe(bytes: Uint8Array): void {
    const { sink, tracks } = this;
    const fields = fieldsOf(bytes);
    const [process, thread] = [Descriptor.process, Descriptor.thread].map((field) =>
      fieldsOf(fields.get(field)?.content),
    );
    const parent = tracks.get(fields.get(Descriptor.parent)?.bigint ?? -1n);
    const pid = (thread.get(PID) ?? process.get(PID))?.low ?? parent?.pid ?? 0;
    const tid = thread.get(TID)?.low;
    const name =
      (
        fields.get(Descriptor.name) ??
        fields.get(Descriptor.staticName) ??
        process.get(PROCESS_NAME)
      )?.text ?? '';
    if (tid)
      sink.describeTask(tid, pid, sink.strings.intern(thread.get(THREAD_NAME)?.text ?? ''), NaN);
    tracks.set(fields.get(Descriptor.uuid)?.bigint ?? 0n, { name, pid, tid });
  }

  write(bytes: Uint8Array, time: number, sequence: Sequence): void {
    const { sink } = this;
    const event = fieldsOf(bytes);
    const uuid =
      (event.get(Event.track) ?? fieldsOf(sequence.trackEventDefaults).get(Event.track))?.bigint ??
      0n;
    const { name: trackName, pid, tid } = this.tracks.get(uuid) ?? { name: '', pid: 0 };
    const interned = fieldsOf(
      sequence.entry(Interned.eventName, event.get(Event.nameId)?.number ?? 0),
    ).get(2);
    const [name, track] = [(event.get(Event.name) ?? interned)?.text ?? '', trackName].map(asPart);
    const double = event.get(Event.doubleCounter);
    const lines: Record<number, string | undefined> = {
      [Type.Begin]: tid ? `B|${pid}|${name}` : `G|${pid}|${track}|${name}|${uuid}`,
      [Type.End]: tid ? `E|${pid}` : `H|${pid}|${track}|${uuid}`,
      [Type.Instant]: tid ? `I|${pid}|${name}` : `N|${pid}|${track}|${name}`,
      [Type.Counter]: `C|${pid}|${track}|${double ? doubleOf(double) : (event.get(Event.counter)?.number ?? 0)}`,
    };
    const line = lines[event.get(Event.type)?.low ?? 0];
    if (line === undefined) {
      this.skipped++;
      return;
    }
    const { strings } = sink;
    // Its text is all that an event has, so its offset is that text's id.
    this.type ??= sink.declareType({
      name: TRACK_EVENT,
      fields: (id) => [{ name: 'buf', value: strings.get(id) }],
    });
    const id = (sink.args[MARKER.line.at] = strings.intern(line));
    sink.event(this.type, time, UNKNOWN_CPU, tid ?? UNKNOWN_TID, Context.Task, id);
  }
}
