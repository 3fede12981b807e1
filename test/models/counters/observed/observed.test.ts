import { expect, test } from 'vitest';
import { readOutput } from '../../../../src/models/counters/observed/read-output';
import { predict } from '../stat-support';

const json = (count, event, percent) =>
  `{"counter-value" : "${count}", "unit" : "", "event" : "${event}", "event-runtime" : 800, "pcnt-running" : ${percent}, "metric-value" : "0.5", "metric-unit" : "GHz"}`;
const RAW = 'cpu/event=1,umask=2/';

const FORMS = {
  default: `
 Performance counter stats for 'sleep 1' (3 runs):

          1,002.52 msec task-clock     #    0.998 CPUs utilized   ( +-  1.23% )
     1,234,567,890      ${RAW}   #    1.50  insn per cycle
                                       #    0.20  stalled cycles per insn  ( +-  0.10% )  (80.00%)
     <not counted>      branches                                  (0.00%)
   <not supported>      r7

       1.004 +- 0.001 seconds time elapsed  ( +-  0.10% )
       0.998000000 seconds user`,
  'German, quoted and wrapped': `> 1.002,52 msec task-clock # 0,998 CPUs utilized\r\n> 1.234.567 ${RAW}\r\n> (80,00%)\r\n> <not counted> branches\r\n> <not supported> r7`,
  'in a comment, with default metrics': `// 5.00 msec task-clock\n// TopdownL1 (cpu_core) # 9.0 % tma_retiring\n// # 1.0 % tma_backend_bound (50.00%)\n// 123 ${RAW} (80.00%)\n * <not counted> branches\n * <not supported> r7`,
  French: `1\u202f002,52 msec task-clock\n1\u00a0234 567 ${RAW} (80,00%)\n<not counted> branches\n<not supported> r7`,
  'Swiss and old': `1'002.52 task-clock (msec)\n1’234’567 ${RAW} # 0.00% of all [80.00%]\n<not counted> branches\n<not supported> r7`,
  'intervals per CPU': ['1.001 CPU0', '1.001 CPU1']
    .map(
      (at, n) =>
        `${at} 5.00 msec task-clock\n${at} 123 ${RAW} (${70 + 20 * n}.00%)\n${at} <not counted> branches\n${at} <not supported> r7`,
    )
    .join('\n'),
  'per core': `S0-D0-C0 2 5.00 msec task-clock\nS0-D0-C0 2 123 ${RAW} (80.00%)\nS0-D0-C0 1 <not counted> branches\nS0-D0-C0 1 <not supported> r7`,
  '-x,': `# started on Monday\n\n1002.52,msec,task-clock,1002520000,100.00,0.998,CPUs utilized\n123,,${RAW},800,80.00,,\n<not counted>,,branches,0,100.00,,\n<not supported>,,r7,0,100.00,,`,
  '-x, with a decimal comma and -r': `1002,52,msec,task-clock,1,23%,1002520000,100,00,0,998,CPUs utilized\n123,,${RAW},0,10%,800,80,00,,\n<not counted>,,branches,0,00%,0,0,00,,\n<not supported>,,r7,0,00%,0,100,00,,`,
  '-x, through a spreadsheet': `1002.52, msec, task-clock, 1.0E+09, 100\n1.2E+09,,"${RAW}","1,002,520",80,,\n\u001b[31m<not counted>\u001b[m,,branches,0,0\n<not\u00a0supported>,,r7,0,100`,
  '-x; with -I': `1.001;1002.52;msec;task-clock;10;100.00;;\n1.001;123;;${RAW};800;80.00;;\n1.001;<not counted>;;branches;0;0.00;;\n1.001;<not supported>;;r7;0;100.00;;`,
  '-j with a decimal comma': [
    json('1002,52', 'task-clock', '100,00'),
    json('123,0', RAW, '80,00'),
    json('<not counted>', 'branches', '0,00'),
    json('<not supported>', 'r7', '100,00'),
  ].join('\n'),
};

test.each(Object.entries(FORMS))('%s', (_, output) => {
  expect(readOutput(output).map(({ name, status, running }) => [name, status, running])).toEqual([
    ['task-clock', 'counted', 1],
    [RAW, 'multiplexed', 0.8],
    ['branches', 'not-counted', 0],
    ['r7', 'not-supported', 0],
  ]);
});

const FIVE = ['cycles', 'branches', 'branch-misses', 'cache-references', 'cache-misses'];
const output = (ending, wrap = (name) => name) =>
  FIVE.map((name) => `1,234 ${wrap(name)} ${ending}`).join('\n');
const compared = async (observed, cpu?) => (await predict(FIVE.join(), cpu, { observed })).observed;

test('rows agree within jitter, under the names that perf gives them', async () => {
  expect((await compared(output('(79.31%)', (name) => `${name}:u`))).verdict).toContain('agrees');
});

test.each([
  ['(30.00%)', '(70.00%)', /agrees.*migrated: it ran 70% of the time on P-cores/],
  ['(30.00%)', '(30.00%)', /^The output differs(?!.*migrated)/],
])('on a hybrid, %s on E-cores and %s on P-cores', async (atom, core, verdict) => {
  const hybrid = `${output(atom, (n) => `cpu_atom/${n}/`)}\n${output(core, (n) => `cpu_core/${n}/u`)}`;
  expect(await compared(hybrid, 'alderlake')).toMatchObject({
    strangers: [],
    verdict: expect.stringMatching(verdict),
  });
});

test('a difference names the settings that would explain it', async () => {
  expect(await compared(output(''))).toMatchObject({
    explainedBy: [
      { smt: true, watchdog: false },
      { smt: false, watchdog: true },
    ],
    verdict: expect.stringContaining('with the watchdog off, or with SMT off'),
  });
  expect((await compared(output('(31.00%)'))).verdict).toContain('No setting explains it');
});

test('output below the command is compared too', async () => {
  const { observed } = await predict(`$ perf stat -e ${FIVE.join()} ls\n\n${output('(80.00%)')}`);
  expect(observed.events.map((row) => row.running)).toEqual([0.8, 0.8, 0.8, 0.8, 0.8]);
});

test('text that is no output is refused', async () => {
  await expect(compared('total 0')).rejects.toThrow('no row of perf stat');
});
