/** Writes CTF the way LTTng's compact layout does, packed or aligned, in either byte order. */

class Bits {
  bytes = new Uint8Array(8192);
  at = 0;

  constructor(readonly order) {}

  put(value, size, align) {
    this.at = Math.ceil(this.at / align) * align;
    for (let index = 0; index < size; index++, this.at++) {
      const [from, to] =
        this.order === 'le' ? [index, this.at % 8] : [size - 1 - index, 7 - (this.at % 8)];
      this.bytes[this.at >> 3] |= Number((BigInt(value) >> BigInt(from)) & 1n) << to;
    }
  }
}

export function ctfWriter({
  order = 'le',
  aligned = false,
  clock = '',
  env = '',
  uuid = '1',
} = {}) {
  const alignOf = (size) => (size % 8 ? 1 : aligned ? size : 8);
  const integer = (size, more = '') =>
    `integer { size = ${size}; align = ${alignOf(size)}; ${more} }`;
  const time = 'map = clock.mono.value;';

  const metadata = (events) => `/* CTF 1.8 */
    ${[5, 8, 16, 32, 64].map((size) => `typealias ${integer(size)} := u${size};`).join('\n')}
    typealias ${integer(32, 'signed = true;')} := int;
    typealias ${integer(64, 'signed = true;')} := signed long;
    typealias ${integer(8, 'encoding = UTF8;')} := char;
    trace {
      major = 1; minor = 8; byte_order = ${order};
      uuid = "0000000${uuid}-0000-0000-0000-000000000000";
      packet.header := struct { u32 magic; u32 stream_id; };
    };
    env { ${env} };
    clock { name = mono; ${clock} };
    stream {
      id = 0;
      packet.context := struct {
        ${integer(64, time)} timestamp_begin;
        u32 content_size, packet_size, packet_seq_num, events_discarded, cpu_id;
      };
      event.header := struct {
        enum : u5 { compact = 0 ... 30, extended } id;
        variant <id> {
          struct { ${integer(27, time)} timestamp; } compact;
          struct { u32 id; ${integer(64, time)} timestamp; } extended;
        } v;
      } align(${alignOf(32)});
    };
    ${Object.entries(events)
      .map(
        ([name, fields], id) =>
          `event { name = "${name}"; id = ${id}; fields := struct { ${String(fields)} }; };`,
      )
      .join('\n')}`;

  /** An event is { id, time, extended?, align?, fields }; a field is a string or [value, bits, align?]. */
  function packet(events, { begin = events[0].time, sequence = 0, discarded = 0, cpu = 0 } = {}) {
    const write = (contentBits, packetBits) => {
      const bits = new Bits(order);
      const put = (value, size, align = alignOf(size)) => bits.put(value, size, align);
      for (const value of [0xc1fc1fc1, 0]) put(value, 32);
      put(begin, 64);
      for (const value of [contentBits, packetBits, sequence, discarded, cpu]) put(value, 32);
      for (const { id, time, extended, align = 8, fields } of events) {
        bits.put(extended ? 31 : id, 5, alignOf(32));
        if (extended) bits.put(id, 32, alignOf(64));
        put(time, extended ? 64 : 27);
        put(0, 0, Math.max(alignOf(align), Math.min(align, 32)));
        for (const field of fields) {
          if (typeof field !== 'string') put(...field);
          else for (const byte of Buffer.from(`${field}\0`)) put(byte, 8);
        }
      }
      return bits;
    };
    const { at } = write(0, 0);
    const bytes = 256 * Math.ceil(at / 2048 + 0.5);
    return write(at, 8 * bytes).bytes.subarray(0, bytes);
  }

  /** Metadata in packets of `size` bytes of text each. */
  function packetized(text, size, major = 1) {
    const bytes = Buffer.from(text);
    return Buffer.concat(
      Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) => {
        const piece = bytes.subarray(index * size, (index + 1) * size);
        const packet = Buffer.alloc(37 + size + 3);
        const put = (value, at) => packet[`writeUInt32${order.toUpperCase()}`](value, at);
        put(0x75d11d57, 0);
        put(8 * (37 + piece.length), 24);
        put(8 * packet.length, 28);
        packet.set([major, 8, ...piece], 35);
        return packet;
      }),
    );
  }

  return { metadata, packet, packetized };
}

export const EVERY_TYPE = `
  u8 _small; signed long _negative; string _text;
  integer { size = 3; signed = true; } _three; integer { size = 45; base = 16; } _odd;
  u16 __items_length; u32 _items[__items_length];
  enum : u8 { "one", two, many = 010 ... 0x20 } _kind;
  variant <_kind> { u8 one; string two; struct { u8 x; u8 y[2]; } many; } _choice;
  char _name[4];
  floating_point { exp_dig = 8; mant_dig = 24; align = 32; } _ratio;
  string _words[event.fields._small];`;

const bytes = (...values) => values.map((value) => [value, 8]);

export const everyType = (time, extended = false) => ({
  id: 0,
  time,
  extended,
  align: 64,
  fields: [
    [2, 8],
    [-5, 64],
    'größe',
    [-2, 3],
    [0x123456789abn, 45],
    [2, 16],
    [7, 32],
    [0xffffffff, 32],
    ...bytes(9, 1, 2, 3, 97, 98, 0, 99),
    [0x3fc00000, 32, 32],
    'a',
    'b',
  ],
});
