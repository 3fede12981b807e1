/** Writes a small CTF 2 trace whose headers are known only by their roles. */
export const uint = (length, more = {}) => ({
  type: 'fixed-length-unsigned-integer',
  length,
  'byte-order': 'little-endian',
  ...more,
});
export const struct = (members) => ({
  type: 'structure',
  'member-classes': Object.entries(members).map(([name, type]) => ({ name, 'field-class': type })),
});
export const varint = (more = {}) => ({ type: 'variable-length-unsigned-integer', ...more });
export const variant = (location, ...options) => ({
  type: 'variant',
  'selector-field-location': location,
  options: options.map((type, tag) => ({
    'field-class': type,
    'selector-field-ranges': [[tag, tag]],
  })),
});

export const metadataOf = (payload, preamble = {}) =>
  [
    { type: 'preamble', version: 2, ...preamble },
    { type: 'field-class-alias', name: 'byte', 'field-class': uint(8) },
    { type: 'field-class-alias', name: 'u8', 'field-class': 'byte' },
    { type: 'clock-class', id: 'other', frequency: 1 },
    {
      type: 'clock-class',
      id: 'ms',
      frequency: 1000,
      'offset-from-origin': { seconds: 5, cycles: 1 },
    },
    {
      type: 'data-stream-class',
      'default-clock-class-id': 'ms',
      'packet-context-field-class': struct({
        packet_size: 'u8',
        sizes: struct({ all: uint(16, { roles: ['packet-total-length'] }) }),
        start: uint(8, { roles: ['default-clock-timestamp'] }),
        cpu_id: 'u8',
      }),
      'event-record-header-field-class': struct({
        kind: varint({ roles: ['event-record-class-id'] }),
        when: varint({ roles: ['default-clock-timestamp'] }),
        id: 'u8',
      }),
    },
    { type: 'event-record-class', name: 'app:sample', 'payload-field-class': payload },
  ]
    .map((fragment) => `\x1e${JSON.stringify(fragment)}\n`)
    .join('');

/** One packet on CPU 3 that starts at cycle 120. An event is its time's low 7 bits, and its payload. */
export function packetOf(...events) {
  const body = events.flatMap(([time, payload]) => [0, time, 99, ...payload]);
  const bits = 8 * (5 + body.length);
  return Buffer.from([1, bits & 0xff, bits >> 8, 120, 3, ...body]);
}

const sized = (type, path, more = {}) => ({ type, 'length-field-location': { path }, ...more });
const optional = (path, more = {}) => ({
  type: 'optional',
  'selector-field-location': { path },
  'field-class': 'u8',
  ...more,
});

/** A field's class, its bytes, and what they mean. */
const FIELDS = {
  _two: ['u8', [2], '2'],
  big: [varint(), [0xe5, 0x8e, 0x26], '624485'],
  most: [varint(), [...Array(9).fill(0xff), 1], '18446744073709551615'],
  minus: [{ type: 'variable-length-signed-integer' }, [0xc0, 0xbb, 0x78], '-123456'],
  yes: [uint(8, { type: 'fixed-length-boolean' }), [1], 'true (1)'],
  there: [optional(['yes']), [7], '7'],
  absent: [optional(['_two'], { 'selector-field-ranges': [[3, 9]] }), [], '(none)'],
  picked: [variant({ origin: 'event-record-payload', path: ['yes'] }, 'u8', uint(16)), [3, 0], '3'],
  blob: [sized('dynamic-length-blob', ['picked']), [1, 2, 255], '[0x1, 0x2, 0xff]'],
  inner: [
    struct({ text: sized('dynamic-length-string', [null, '_two']) }),
    [104, 105],
    '{text=hi}',
  ],
  rows: [
    {
      type: 'static-length-array',
      length: 2,
      'element-field-class': struct({
        n: varint(),
        s: {
          type: 'dynamic-length-string',
          'length-field-location': { origin: 'event-record-payload', path: ['rows', 'n'] },
        },
      }),
    },
    [1, 97, 2, 98, 99],
    '[{n=1, s=a}, {n=2, s=bc}]',
  ],
  map: [
    uint(8, { type: 'fixed-length-bit-map', flags: { A: [[0, 0]], B: [[1, 1]], C: [[2, 3]] } }),
    [9],
    'A|C (0x9)',
  ],
  mapped: [
    uint(8, {
      mappings: {
        ODD: [
          [1, 1],
          [5, 5],
        ],
      },
      'preferred-display-base': 2,
    }),
    [5],
    'ODD (0b101)',
  ],
  reversed: [uint(16, { 'bit-order': 'last-to-first' }), [1, 0], '32768'],
  network: [uint(16, { 'byte-order': 'big-endian' }), [1, 0], '256'],
  half: [uint(16, { type: 'fixed-length-floating-point-number' }), [0, 0xbe], '-1.5'],
  utf16: [{ type: 'null-terminated-string', encoding: 'utf-16be' }, [0, 0xe9, 1, 0, 0, 0], 'éĀ'],
  utf32: [
    { type: 'static-length-string', length: 8, encoding: 'utf-32le' },
    [0, 0xf6, 1, 0, 0, 0, 0, 0],
    '😀',
  ],
};
const column = (index) =>
  Object.fromEntries(Object.entries(FIELDS).map(([name, row]) => [name, row[index]]));
export const EVERY_CLASS = struct(column(0));
export const EVERY_CLASS_BYTES = Object.values(column(1)).flat();
export const EVERY_CLASS_TEXT = column(2);
