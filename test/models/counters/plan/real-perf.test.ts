import { execSync, spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { fakeMachine } from '../fake-machine';
import { planOf } from '../stat-support';

const [major, minor] = /(\d+)\.(\d+)/
  .exec(execSync('perf --version').toString())
  .slice(1)
  .map(Number);
const IS_RECENT = major > 6 || (major === 6 && minor >= 12);

const CPUIDS = {
  skylakex: 'GenuineIntel-6-55-4',
  icelakex: 'GenuineIntel-6-6A-6',
  amdzen3: 'AuthenticAMD-25-1-1',
};
const PMUS = 'sys/bus/event_source/devices';
const FORMAT = {
  event: 'config:0-7,32-35',
  umask: 'config:8-15',
  edge: 'config:18',
  any: 'config:21',
  inv: 'config:23',
  cmask: 'config:24-31',
  offcore_rsp: 'config1:0-63',
};
const FILES = {
  [`${PMUS}/cpu/type`]: 4,
  [`${PMUS}/software/type`]: 1,
  [`${PMUS}/msr/type`]: 10,
  [`${PMUS}/msr/format/event`]: 'config:0-63',
  [`${PMUS}/msr/events/tsc`]: 'event=0x00',
  [`${PMUS}/cpu/events/slots`]: 'event=0x00,umask=0x4',
  'sys/devices/system/cpu/smt/active': 1,
  'proc/sys/kernel/nmi_watchdog': 1,
  ...Object.fromEntries([
    ...['online', 'possible', 'present'].map((name) => [`sys/devices/system/cpu/${name}`, 0]),
    ...Object.entries(FORMAT).map(([term, bits]) => [`${PMUS}/cpu/format/${term}`, bits]),
    ...['retiring', 'bad-spec', 'fe-bound', 'be-bound'].map((name, at) => [
      `${PMUS}/cpu/events/topdown-${name}`,
      `event=0x00,umask=0x8${at}`,
    ]),
  ]),
};

/** perf runs --pre once it has parsed everything, and opens no event if that fails. */
const STOPPING_PERF = `perf() { shift; command perf stat --pre 'echo parsed; false' "$@"; }`;

/** An older perf goes on without a metric, and the shell may make the rest of a list the program. */
const isAccepted = (output) =>
  /^parsed$/m.test(output) && !/Cannot find|stats for '(?!true|system wide)/.test(output);

function throughPerf(command, cpu) {
  const env = { ...process.env, ...fakeMachine(FILES), PERF_CPUID: CPUIDS[cpu] };
  const { stdout, stderr } = spawnSync('bash', ['-c', `${STOPPING_PERF}\n${command}`], {
    env,
    encoding: 'utf8',
  });
  return stdout + stderr;
}

async function expectParsed(cpu, typed) {
  const plan = await planOf(typed, cpu);
  const commands = [
    plan.command,
    ...plan.runCommands,
    plan.metrics?.tooLarge?.command ?? [],
  ].flat();
  expect(commands.length).toBeGreaterThan(1);
  for (const command of commands) expect(throughPerf(command, cpu)).toSatisfy(isAccepted);
}

test('perf refuses what is wrong, so that the tests below can fail', () => {
  for (const options of [
    '-e {cycles,branches}',
    '-e no_such.event',
    '-a -G / -e cycles',
    '-M NoSuch',
  ]) {
    expect(throughPerf(`perf stat ${options} true`, 'skylakex')).not.toSatisfy(isAccepted);
  }
});

const FIVE = 'cycles,branches,branch-misses,cache-references,cache-misses';

test.each([
  ['skylakex', `perf stat -e '{${FIVE}}:u' -r $(echo 2) true \`echo a\` $HOME 2>&1 | cat`],
  [
    'skylakex',
    `PERF STAT -x, -E {CYCLES:U,llc-loads,L1D.REPLACEMENT,R01C2,Branches,bus-cycles} true`,
  ],
  ['skylakex', `perf stat -e "cpu/event=0xd1,umask=1,name='a,b'/uk,${FIVE}" true`],
  ['skylakex', 'perf stat -dd true'],
  ['skylakex', `perf stat -a -e ${FIVE} -G /,,/,/,/ true`],
  ['icelakex', 'perf stat -e topdown-retiring,topdown-fe-bound,cycles:pp true'],
  [
    'amdzen3',
    `perf stat -e ${FIVE},fp_ret_sse_avx_ops.all -M branch_misprediction_ratio,l2_cache true`,
  ],
])('on %s, perf parses each command planned for %s', expectParsed);

// Intel's metrics have other names before perf 6.12.
test.runIf(IS_RECENT).each([
  ['skylakex', 'perf stat -M TopdownL3 true'],
  ['icelakex', 'perf stat --topdown --td-level 2 -e branches true'],
  ['icelakex', 'perf stat -M TopdownL2:u true'],
  ['icelakex', 'perf stat -d true'],
])('on %s, perf 6.12 parses each command planned for %s', expectParsed, 60_000);
