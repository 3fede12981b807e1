/** Each declared event goes through each reader, with a distinct value in each field. */
import { describe, expect, test } from 'vitest';
import TABLE from '../../src/formats/perfetto/ftrace-events.json';
import { EVENT_KINDS } from '../../src/trace/event-kinds';
import { splitFieldName } from '../../src/trace/event-type';
import { SWITCH_RECORD } from '../../src/trace/events/sched';
import { readFiles } from '../support/events';
import { ctfWriter } from './ctf/write-ctf';
import { PerfWriter } from './perf-data/build';
import { bundle, event, traceOf } from './perfetto/write-perfetto';
import { DatWriter } from './trace-dat/build';
import { format, Machine, padTo } from './tracepoint/build';

const EVENT_ID = 400;
const ARRAY_LENGTH = 6;

/** The kernel's name for each field, which is the last that is its own, and a value for it. */
function sampleOf(kind) {
  const fields = new Map();
  const expected = kind.fields.map((declared, index) => {
    const others = kind.fields.filter((other) => other !== declared).flatMap(({ names }) => names);
    const own = declared.names.filter((name) => !others.includes(name));
    const name = own.find((each) => each.endsWith('pid')) ?? own[0] ?? declared.names[0];
    const { field, element } = splitFieldName(name);
    const values = { string: `text ${index}`, word: 0x7fee_0000_1000n + BigInt(index), state: 2 };
    const value = values[declared.kind] ?? 11 + index;
    const array = () => (fields.get(field) ?? Array(ARRAY_LENGTH).fill(0)).with(element, value);
    fields.set(field, element === undefined ? value : array());
    return value;
  });
  return { fields: [...fields], expected };
}

const byType = (value, { text, array, word, int }) =>
  typeof value === 'string'
    ? text
    : Array.isArray(value)
      ? array
      : typeof value === 'bigint'
        ? word
        : int;

/** A big-endian machine that knows only this event, and a record of it. */
function tracepointOf(name, fields) {
  const declarations = fields.map(([field, value]) =>
    byType(value, {
      text: [`char ${field}[16]`, 16],
      array: [`unsigned long ${field}[${ARRAY_LENGTH}]`, 8 * ARRAY_LENGTH],
      word: [`u64 ${field}`, 8],
      int: [`int ${field}`, 4],
    }),
  );
  const machine = new Machine(false, 8);
  Object.defineProperty(machine, 'formats', { value: [format(name, EVENT_ID, declarations)] });
  const write = (value) =>
    byType(value, {
      text: (text) => padTo(text, 16),
      array: (list) => machine.u64(...list),
      word: machine.u64,
      int: machine.u32,
    })(value);
  return {
    machine,
    record: machine.record(
      EVENT_ID,
      {},
      fields.map(([, value]) => write(value)),
    ),
  };
}

const hex = (value) => `0x${value.toString(16)}`;
/** A marker's raw form starts with the address that wrote it. */
const printed = (fields) =>
  (fields[0][0] === 'buf' ? [['ip', 1n], ...fields] : fields)
    .map(
      ([field, value]) =>
        `${field}=${byType(value, { text: String, array: (list) => `[${list.map(hex).join(', ')}]`, word: hex, int: String })(value)}`,
    )
    .join(' ');

function perfettoEvent(name, fields) {
  const entry = Object.entries(TABLE).find(([, line]) => line.split(' ')[0] === name);
  const numbered = entry?.[1].replaceAll('+', '').split(' ') ?? [];
  if (fields.every(([field]) => numbered.includes(field))) {
    const payload = fields.flatMap(([field, value]) =>
      [value].flat().map((each) => [numbered.lastIndexOf(field), each]),
    );
    return event(1000, 7, Number(entry[0]), payload);
  }
  const named = fields.map(([field, value]) => [
    2,
    [
      [1, field],
      [typeof value === 'string' ? 3 : 5, value],
    ],
  ]);
  return event(1000, 7, 327, [[1, name], ...named]);
}

const READERS = {
  'perf.data'(name, fields) {
    const { machine, record } = tracepointOf(name, fields);
    const perf = new PerfWriter(machine);
    return {
      input: perf.file([perf.sample(record)], { attrs: [perf.attr({ config: EVENT_ID })] }),
    };
  },
  'trace.dat'(name, fields) {
    const { machine, record } = tracepointOf(name, fields);
    const dat = new DatWriter(machine);
    return { input: dat.version6({ '': [[dat.page(1000, [dat.entry(record)])]] }, {}) };
  },
  CTF(name, fields) {
    const { metadata, packet } = ctfWriter();
    const members = fields.map(([field, value]) =>
      byType(value, {
        text: `string ${field};`,
        array: `u64 ${field}[${ARRAY_LENGTH}];`,
        word: `u64 ${field};`,
        int: `int ${field};`,
      }),
    );
    const values = fields.flatMap(([, value]) =>
      byType(value, {
        text: [value],
        array: [value].flat().map((each) => [each, 64]),
        word: [[value, 64]],
        int: [[value, 32]],
      }),
    );
    return {
      'trace/metadata': metadata({ [name]: members.join(' ') }),
      'trace/stream_0': packet([{ id: 0, time: 5, fields: values }]),
    };
  },
  Perfetto: (name, fields) => ({ input: traceOf(bundle(0, perfettoEvent(name, fields))) }),
  'ftrace text': (name, fields) => ({
    input: `# tracer: nop\n  kiln-7  [000] d..2.  1.000250: ${name}: ${printed(fields)}\n`,
  }),
  'perf script': (name, fields) => ({
    input: `  kiln  7 [000]  1.000250: system:${name}: ${printed(fields)}\n`,
  }),
  babeltrace(name, fields) {
    const listed = (list) => `[ ${list.map((each, at) => `[${at}] = ${hex(each)}`).join(', ')} ]`;
    const values = fields.map(
      ([field, value]) =>
        `${field} = ${byType(value, { text: JSON.stringify, array: listed, word: hex, int: String })(value)}`,
    );
    return {
      input: `[10:00:00.000000250] (+0.000000001) host ${name}: { cpu_id = 0 }, { ${values.join(', ')} }\n`,
    };
  },
};

function valuesIn(trace, kind) {
  return kind.fields.map((field) => {
    if (field.kind === 'string') return field.text(trace, 0);
    return field.kind === 'word'
      ? BigInt(field.number(trace.events, 0))
      : field.of(trace.events, 0);
  });
}

// perf's switch records are no tracepoints: its two readers have tests of their own for them.
const KINDS = EVENT_KINDS.filter((kind) => kind.width > 0 && kind !== SWITCH_RECORD);

describe.each(Object.keys(READERS))('%s fills every slot of', (reader) => {
  test.each(KINDS.map((kind) => [kind.name, kind]))('%s', async (name, kind) => {
    const { fields, expected } = sampleOf(kind);
    const trace = await readFiles(READERS[reader](name, fields));
    expect(trace.types[trace.events.type[0]].kind).toBe(kind);
    expect(valuesIn(trace, kind)).toEqual(expected);
  });
});
