import { describe, expect, test } from 'vitest';
import { formatScript, parseMachine, parseScript } from '../../../src/engine/areas/ring';
import { LSCPUMF, SCRIPT, vectors } from './support';

const AS_SAVED = {
  clean: (text) => text,
  'CRLF and a BOM': (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
  'upper case': (text) => text.toUpperCase(),
  'blank lines and indents': (text) => text.replaceAll('\n', ' \n\n\t'),
  'no-break spaces': (text) => text.replaceAll(' ', '\u00a0'),
  'grouped digits': (text) => text.replace(/\B(?=(\d{3})+\b)/g, '.'),
};

describe('a pasted machine', () => {
  const Z17 = {
    cpuSpeed: 5508,
    minInterval: 22_032,
    maxInterval: 180_464_112,
    diagnosticBytes: 171,
  };

  test.each(Object.entries(AS_SAVED))('is read from lscpumf: %s', (_, save) => {
    expect(parseMachine(save(`[root@lpar ~]# lscpumf -i\n${LSCPUMF}`), 'aux')).toEqual({
      machine: Z17,
      minBlocks: 15,
      maxBlocks: 8176,
    });
  });

  test('has the exact speed although lscpumf rounds the frequency down', () => {
    const text = LSCPUMF.replace('22032', '18228').replace('250000', '285714');
    expect(parseMachine(text, 'aux').machine!.cpuSpeed).toBe(5208);
  });

  test('is read from /proc/service_levels', () => {
    const text = [
      'min_rate=22032 max_rate=180464112 cpu_speed=5508',
      'mode=basic sample_size=32',
      'mode=diagnostic sample_size=171',
    ].map((line) => `CPU-MF: Sampling facility: ${line}\n`);
    expect(parseMachine(text.join(''), 'aux')).toEqual({ machine: Z17 });
  });

  test.each([
    ['CPU-measurement Sampling Facility', /lscpumf -i/],
    ['lscpumf: No CPU-measurement sampling facility detected', /authorized/],
    [LSCPUMF.replace('171', '  0'), /choose basic mode/],
    [LSCPUMF + LSCPUMF.replace('22032', '20800'), /more than one machine/],
  ])('is refused with the cause, case %#', (text, message) => {
    expect(() => parseMachine(text, 'aux')).toThrow(message);
  });
});

describe('a typed script', () => {
  test.each(Object.entries(AS_SAVED))('is read: %s', (_, save) => {
    const during = [
      { beforeSwap: 1, count: 3 },
      { beforeSwap: 2, count: 2 },
    ];
    expect(parseScript(save(SCRIPT))).toEqual([
      { op: 'start' },
      { op: 'sample', count: 1200 },
      { op: 'interrupt', during },
      { op: 'read', blocks: 8 },
      { op: 'read' },
      { op: 'tick' },
      { op: 'stop' },
    ]);
  });

  test('reads back as it was written', () => {
    const scripts = vectors.map(({ scenario }) => scenario.script);
    expect(scripts.map(formatScript).map(parseScript)).toEqual(scripts);
  });

  test.each([
    ['start\nsampel 3', /Line 2: "sampel"/],
    ['sample 1.5', /not a whole number/],
    ['sample -1', /not a whole number/],
    ['sample 99999999999', /not from 0 to/],
    ['interrupt 3', /before swap 1/],
    ['interrupt 3 before swap 0', /not from 1 to/],
    ['stop now', /takes nothing/],
    ['tick;'.repeat(20_001), /at most 20,000 ops/],
  ])('is refused with the cause, case %#', (text, message) => {
    expect(() => parseScript(text)).toThrow(message);
  });
});
