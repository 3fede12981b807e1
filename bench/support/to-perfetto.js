import fs from 'node:fs';
import readline from 'node:readline';
import { PbfWriter } from 'pbf';

const EVENTS_IN_BUNDLE = 2000;
const HEADING =
  /^\s*(?<task>.*-\d+) +\[(?<cpu>\d+)\] +(?<time>\d+\.\d{9}): sched_(?<kind>switch|waking): +(?<body>.*?)\s*$/;
const SWITCH =
  /prev_state=(?<first>\w+) next_comm=(?<name>.*) next_pid=(?<tid>\d+) next_prio=(?<prio>\d+)/;
const WAKING = /comm=(?<name>.*) pid=(?<tid>\d+) prio=(?<prio>\d+) target_cpu=(?<first>\d+)/;
/** @type {Record<number, string>} */
const LETTERS = { 0: 'R', 1: 'S', 2: 'D', 16: 'X', 32: 'Z', 128: 'I', 256: 'R+' };
/** CompactSched's field numbers. `first` is a switch's state, or a waking's target CPU. */
const FIELDS = {
  switch: { time: 1, first: 2, tid: 3, prio: 4, name: 6 },
  waking: { time: 7, first: 9, tid: 8, prio: 10, name: 11 },
};
const NAME_TABLE = 5;

/** @typedef {{ kind: string, time: number, first: number, tid: number, prio: number, name: string }} Event */

/** @param {Event[]} events @param {PbfWriter} out */
function writeCompact(events, out) {
  const names = [...new Set(events.map(({ name }) => name))];
  for (const name of names) out.writeStringField(NAME_TABLE, name);
  for (const [kind, fields] of Object.entries(FIELDS)) {
    const own = events.filter((event) => event.kind === kind);
    out.writePackedVarint(
      fields.time,
      own.map(({ time }, index) => time - (own[index - 1]?.time ?? 0)),
    );
    out.writePackedVarint(
      fields.name,
      own.map(({ name }) => names.indexOf(name)),
    );
    for (const key of /** @type {const} */ (['first', 'tid', 'prio']))
      out.writePackedVarint(
        fields[key],
        own.map((event) => event[key]),
      );
  }
}

/** A TracePacket with one FtraceEventBundle. @param {PbfWriter} out @param {number} cpu @param {Event[]} events */
function writePacket(out, cpu, events) {
  const bundle = () => {
    out.writeVarintField(1, cpu);
    out.writeMessage(4, writeCompact, events);
  };
  const packet = () => {
    out.writeMessage(1, bundle, undefined);
    out.writeVarintField(10, 2);
  };
  out.writeMessage(1, packet, undefined);
}

/**
 * Writes the switches and wakings of `trace-cmd report -t -R` in the two forms that Perfetto reads.
 * @param {string} report @param {string} protoFile @param {string} textFile
 */
export async function toPerfetto(report, protoFile, textFile) {
  const out = new PbfWriter();
  const text = fs.openSync(textFile, 'w');
  /** @type {Event[][]} */
  const pending = [];
  const lines = ['# tracer: nop\n#\n'];
  for await (const line of readline.createInterface(fs.createReadStream(report))) {
    const { task, cpu, time, kind, body } = HEADING.exec(line)?.groups ?? {};
    const fields = kind && (kind === 'switch' ? SWITCH : WAKING).exec(body)?.groups;
    if (!fields) continue;
    const [first, tid, prio] = [fields.first, fields.tid, fields.prio].map(Number);
    const printed = body.replace(/prev_state=\w+/, `prev_state=${LETTERS[first]} ==>`);
    lines.push(
      `${task.padStart(24)} [${cpu}] d..2 ${time.slice(0, -3)}: sched_${kind}: ${printed}\n`,
    );
    const events = (pending[Number(cpu)] ??= []);
    events.push({ kind, time: Number(time.replace('.', '')), first, tid, prio, name: fields.name });
    if (events.length < EVENTS_IN_BUNDLE) continue;
    writePacket(out, Number(cpu), events.splice(0));
    fs.writeFileSync(text, lines.splice(0).join(''));
  }
  pending.forEach((events, cpu) => writePacket(out, cpu, events));
  fs.writeFileSync(text, lines.join(''));
  fs.fsyncSync(text);
  fs.writeFileSync(protoFile, out.finish());
}
