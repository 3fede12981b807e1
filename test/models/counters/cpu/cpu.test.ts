import { describe, expect, test } from 'vitest';
import { absorb, describeMachine } from '../../../../src/engine/areas/stat';
import { identifyMachine } from '../../../../src/models/counters/cpu/identify';
import { cpuNamed, CPUS } from '../../../../src/models/counters/cpu/cpu-list';
import { loadMachine } from '../../../../src/models/counters/cpu/machine';
import { predict, scenario } from '../stat-support';

test.each([
  ['haswell', 376],
  ['skylake', 564],
  ['icelake', 339],
  ['sapphirerapids', 396],
  ['amdzen3', 223],
  ['amdzen4', 336],
])("the catalog of %s has perf's %i core events", async (cpu, count) => {
  expect((await loadMachine(scenario('', cpu))).pmus[0].catalog.size).toBe(count);
});

test.each([
  ['haswell', 341],
  ['skylake', 515],
])('with SMT off, %s lets %i of them use gp4', async (cpu, count) => {
  const names = [...(await loadMachine(scenario('', cpu))).pmus[0].catalog.keys()];
  const halves = [names.slice(0, 300), names.slice(300)];
  const results = await Promise.all(
    halves.map((half) => predict(half.join(), cpu, { smt: false })),
  );
  const events = results.flatMap((result) => result.events);
  expect(events.filter(({ counters }) => counters.includes('gp4'))).toHaveLength(count);
});

test('every CPU counts cycles, and has names to complete', async () => {
  for (const { id } of CPUS) {
    expect((await predict('cycles', id)).events[0].status).toBe('counted');
    expect((await describeMachine(id, true)).glossary.map(({ name }) => name)).toContain(
      'branches',
    );
  }
});

test('a CPU is named loosely, or refused with the list', () => {
  expect(['Sapphire Rapids', 'zen4', 'AMD Zen 4'].map((name) => cpuNamed(name).id)).toEqual([
    'sapphirerapids',
    'amdzen4',
    'amdzen4',
  ]);
  expect(() => cpuNamed('Panther Lake')).toThrow(/not modelled. The nearest is lunarlake.*amdzen5/);
});

describe('lscpu and cpuinfo', () => {
  const identify = (text) => identifyMachine(text, scenario('', 'skylake', { smt: undefined }));
  const lscpu = (family, model, more = '') =>
    `$ lscpu\r\nArchitecture: x86_64\r\n  Model name:  Some CPU\r\n    CPU family:  ${family}\r\n    Model:  ${model}\r\n${more}`;

  test.each([
    [lscpu(6, 85, 'Stepping: 4\nThread(s) per core: 2'), 'skylakex', true],
    [lscpu(6, 85, 'Stepping: 7\nThread(s) per core: 1'), 'cascadelakex', false],
    [lscpu(6, 60, 'Off-line CPU(s) list: 4-7\nThread(s) per core: 1'), 'haswell', undefined],
    [lscpu(6, 183), 'alderlake', undefined],
    [lscpu(6, 170), 'meteorlake', undefined],
    [lscpu(6, 173), 'graniterapids', undefined],
    [lscpu(6, 175), 'sierraforest', undefined],
    [lscpu(6, 182), 'grandridge', undefined],
    [lscpu(6, 189), 'lunarlake', undefined],
    [lscpu(6, 198), 'arrowlake', undefined],
    ['Architecture: aarch64\nVendor ID: ARM\nModel name: Neoverse-V1', 'neoverse-v1', undefined],
    ['CPU implementer\t: 0x41\nCPU part\t: 0xd0c', 'neoverse-n1', undefined],
    [lscpu(23, 8), 'amdzen1', undefined],
    [lscpu(23, 49), 'amdzen2', undefined],
    [lscpu(25, 33), 'amdzen3', undefined],
    [lscpu(25, 17), 'amdzen4', undefined],
    ['cpu family\t: 21\nmodel\t\t: 2\nsiblings\t: 8\ncpu cores\t: 4', 'amdfam15h', true],
    ['Prozessorfamilie: 6\nModell: 207\nThread(s) pro Kern: 2', 'emeraldrapids', true],
    ['Famille de processeur\u00a0: 26\nModèle\u00a0: 68', 'amdzen5', undefined],
    ['CPU 系列： 6\n型号： 158\n每个核的线程数： 1', 'skylake', false],
    [
      '{"lscpu":[{"field":"CPU family:","data":"6"},{"field":"Model:","data":"106"}]}',
      'icelakex',
      undefined,
    ],
  ])('%j is %s', (text, cpu, smt) => {
    expect(identify(text).settings).toMatchObject({ cpu, smt });
  });

  test.each([
    ['Architecture: s390x\nModel: 1', 'knows x86 and Arm'],
    ['CPU 系列： 6\n型号： 158', 'threads per core cannot be read'],
    ['hello', 'Paste the output'],
  ])('%j is refused', (text, message) => {
    expect(() => identify(text)).toThrow(message);
  });
});

describe("a vendor's event file", () => {
  const event = {
    EventName: 'NEW.EVENT',
    EventCode: '0xB7, 0xBB',
    UMask: '0x01',
    MSRIndex: '0x1a6,0x1a7',
    MSRValue: '0x10001',
    BriefDescription: 'Prose',
  };
  const known = { EventName: 'L1D.REPLACEMENT', EventCode: '0x99' };

  test.each([[[event, known]], [{ Header: {}, Events: [event, known] }]])(
    'adds only names that we lack',
    async (json) => {
      const { extraEvents } = (
        await absorb(scenario(''), ['events'], `\ufeff${JSON.stringify(json)}`)
      ).scenario;
      expect(extraEvents).toEqual({ 'new.event': '1b7/10001' });
      expect((await predict('New.Event', 'skylake', { extraEvents })).events[0].status).toBe(
        'counted',
      );
    },
  );

  test.each([
    ['[{', 'not valid JSON'],
    ['[{"MetricName":"ipc"}]', 'no core events'],
    ['[{"EventName":"a","EventCode":"0x1d6"}]', 'does not fit this CPU'],
  ])('%s is refused', async (text, message) => {
    await expect(absorb(scenario(''), ['events'], text)).rejects.toThrow(message);
  });
});
