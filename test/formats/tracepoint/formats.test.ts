import { describe, expect, test } from 'vitest';
import { EventFormats } from '../../../src/formats/tracepoint/event-format';
import { FieldDecoder } from '../../../src/formats/tracepoint/field-values';
import { formatPrintk } from '../../../src/formats/tracepoint/printk';
import { stateFormatOf } from '../../../src/formats/tracepoint/state-format';
import { TracingData } from '../../../src/formats/tracepoint/tracing-data';
import { format, join, Machine } from './build';

const machine = new Machine();
const { u16, u32, u64 } = machine;

describe('the states in a print fmt', () => {
  const printFormat = (flags, marker) =>
    `"%s%s", REC->prev_state & 255 ? __print_flags(REC->prev_state & 255, "|", ${flags}) : "R", REC->prev_state & ${marker} ? "+" : ""`;

  test.each([
    ['2048', 2048],
    ['(((0x0000 | 0x0001 | 0x0002 | 0x007c) + 1) << 1)', 256],
    ['1UL << 3 + 1', 16],
  ])('the marker %s is %i', (marker, preempted) => {
    expect(stateFormatOf(printFormat('{ 1, "S"} , { 0x00000002, "D" }', marker))).toEqual({
      letters: [
        [1, 'S'],
        [2, 'D'],
      ],
      preempted,
    });
  });

  test('a kernel before 3.2 has no marker', () => {
    expect(stateFormatOf('__print_flags(REC->prev_state, "|", { 1, "S"})')?.preempted).toBe(0);
  });

  test.each([
    ['{ TASK_INTERRUPTIBLE, "S" }', '256'],
    ['{ 1, "S" }', 'TASK_REPORT_MAX'],
    ['{ 1, "S" }', '('.repeat(3000)],
  ])('is unknown where it cannot be evaluated: %s', (flags, marker) => {
    expect(stateFormatOf(printFormat(flags, marker))).toBeUndefined();
  });
});

test('fields of every kind are shown by name', () => {
  const formats = new EventFormats();
  const fields = [
    ['s8 small', 1],
    ['u64 big', 8],
    ['unsigned int mask', 4],
    ['u16 ports[2]', 4],
    ['u8 mac[3]', 3],
    ['__data_loc char[] path', 4],
    ['__data_loc u32[] list', 4],
    ['struct odd odd', 3],
    ['int absent', 4],
  ];
  formats.add(
    format('vat', 1, fields, '"%d%% %*llu, %#x", REC->small, f(1, 2), REC->big, (int)(REC->mask)'),
  );
  const locations = u32((2 << 16) | 33, (8 << 16) | 9);
  const record = machine.record(
    1,
    {},
    Buffer.of(0xff),
    u64(2n ** 64n - 1n),
    u32(48),
    u16(80, 443),
    Buffer.of(1, 2, 10),
    locations,
    'abc',
  );
  record.writeUInt16LE(36, 28);
  expect(
    new FieldDecoder(formats.get(1)!, new TracingData(true))
      .decode(record)
      .map(({ name, value }) => `${name}=${value}`),
  ).toEqual([
    'small=-1',
    'big=18446744073709551615',
    'mask=0x30',
    'ports=[80, 443]',
    'mac=01 02 0a',
    'path=ab',
    'list=[4294967295, 4294967295]',
    'odd=61 62 63',
    'absent=',
  ]);
});

test.each([
  ['%5d|%-4u|%05d|%+d', u32(42, 7, -42, 1), '   42|7   |-0042|+1'],
  ['%#x %08X %o %.3d 100%%', u32(255, 0xbeef, 8, 5), '0xff 0000BEEF 10 005 100%'],
  ['%c%hhd %hu %lld', join('A', Buffer.of(0xfe), u16(9), u64(-5)), 'A-2 9 -5'],
  ['%s %.2s %*d', join('a\0', 'oak\0', '\0\0', u32(3, 1)), 'a oa   1'],
  ['%p %pS %ps %pI4', join(u64(16, 32, 32), '10.0.0.1\0'), '0x10 vat_fill+0x4 vat_fill 10.0.0.1'],
  ['%d and %d', u32(1), '1 and ?'],
])('trace_printk("%s")', (text, packed, message) => {
  expect(
    formatPrintk(text, packed, { little: true, longBytes: 8, symbolOf: () => 'vat_fill+0x4' }),
  ).toBe(message);
});
