import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { PRESET_NAMES, tracepointsOf } from '../../src/base/record-presets';
import { BIN, perfloupe, scratchFolder, startServer } from '../support/command';

/** `perfloupe record --preset cpu` of node --perf-basic-prof, with its pid and libc's build id from `perf buildid-list`. */
const NODE_PROFILE = path.resolve('test/fixtures/record/node.perf.data.xz');
const [NODE_PID, BUILD_ID] = [516, '93ac61ec5a8eb1396f9fbd350e3169a558528a40'];
/** Stands in for perf: it runs the command, or waits for SIGINT, and passes on the status as perf does. */
const MOCK_PERF = `#!/bin/sh
case "$1 $2" in
'--version '*) [ -z "$NO_PERF" ] || { echo "$NO_PERF" >&2; exit 2; }; exit 0 ;;
'record --dry-run') exit "\${OLD_PERF:-0}" ;;
'record -o') [ -z "$NO_KERNEL" ] || case $* in *--user-callchains*) ;; *) exit 255 ;; esac; exit 0 ;;
esac
printf '%s\\n' "$@" > words
while [ $# -gt 0 ] && [ "$1" != -- ]; do [ "$1" != -o ] || out=$2; shift; done
if [ -n "$REFUSAL" ]; then : > "$out"; echo "$REFUSAL" >&2; exit 255; fi
if [ -n "$KILLED" ]; then head -c 200 /dev/zero > "$out"; kill -KILL $$; fi
finish() { if [ -n "$RECORDING" ]; then cp "$RECORDING" "$out"; else printf 'PERFILE2%096d' 1 > "$out"; fi; }
if [ $# -eq 0 ]; then
  trap 'finish; trap - INT; kill -INT $$' INT
  echo started
  for tick in $(seq 600); do sleep 0.05; done
  exit 1
fi
shift; "$@"; status=$?; finish; exit $status
`;
const ALL_EVENTS = PRESET_NAMES.flatMap(tracepointsOf);

const root = scratchFolder(afterAll);
const bin = path.join(root, 'bin');
fs.mkdirSync(bin);
fs.writeFileSync(path.join(bin, 'perf'), MOCK_PERF, { mode: 0o755 });

/** A working folder, a home and a tracefs without the events that match `lacks`. */
function machine({ lacks = /blocked_reason/, ...variables } = {}) {
  const cwd = fs.mkdtempSync(path.join(root, 'machine-'));
  const at = (name) => path.join(cwd, name);
  for (const event of ALL_EVENTS.filter((name) => !lacks.test(name))) {
    fs.mkdirSync(at(`tracefs/events/${event.replace(':', '/')}`), { recursive: true });
  }
  const env = {
    PATH: `${bin}:${process.env.PATH}`,
    HOME: cwd,
    TRACEFS_PATH: at('tracefs'),
    ...variables,
  };
  const read = (name) => fs.readFileSync(at(name), 'utf8');
  return {
    at,
    read,
    options: { cwd, env },
    record: (...args) => perfloupe(['record', '--no-open', ...args], { cwd, env }),
    words: () => read('words').trimEnd().split('\n'),
  };
}

const eventsIn = (line) => line.match(/\w+:\w+/g);

describe('the command for perf', () => {
  test('leaves out what the kernel lacks, and names what a user would miss', () => {
    const { stdout, stderr } = machine({ lacks: /blocked_reason|block:/ }).record('--print');
    expect(eventsIn(stdout)).toContain('irq_vectors:local_timer_entry');
    expect(stdout).not.toMatch(/block|hrtimer/);
    expect(stderr).toBe(
      'Left out, as this kernel lacks them: block:block_rq_issue, block:block_rq_complete.\n',
    );
  });

  test("takes Android's blocked reasons, and hrtimers where there are no x86 vectors", () => {
    const { stdout, stderr } = machine({ lacks: /irq_vectors/ }).record('--print');
    expect(eventsIn(stdout)).toEqual(
      expect.arrayContaining(['sched:sched_blocked_reason', 'timer:hrtimer_expire_exit']),
    );
    expect(stdout).not.toContain('irq_vectors');
    expect(stderr).toBe('');
  });

  test('has --all-cgroups only where perf takes it', () => {
    expect(machine().record('--print').stdout).toContain(' --all-cgroups ');
    expect(machine({ OLD_PERF: '129' }).record('--print').stdout).not.toContain('cgroups');
  });

  test("leaves out the kernel's frames where they are refused", () => {
    const printed = (settings) => machine(settings).record('--print', '--preset', 'cpu', 'true');
    expect(printed({}).stdout).not.toContain('--user-callchains');
    expect(printed({ NO_KERNEL: '1' })).toMatchObject({
      stdout: expect.stringContaining(' --user-callchains '),
      stderr: expect.stringContaining('needs root'),
    });
  });

  test('records every task for a pid, unless it takes only samples', () => {
    const { record } = machine();
    const printed = (preset) => record('--print', '--pid', '42', '--preset', preset).stdout;
    expect(printed('locks')).toMatch(/^perf record -a (?!.* -p )/);
    expect(printed('CPU')).toBe(
      'perf record -p 42 -g --buildid-all -k mono -o perf.data -e cpu-clock/freq=499/\n',
    );
  });

  test('gives a shell the very words that are run', () => {
    const { record, words, options, at } = machine();
    const args = ['--call-graph', 'dwarf', '-o', 'a b', 'true', "it's", '$HOME; "x"', '*', '-o'];
    const { stdout } = record('--print', ...args);
    expect(fs.existsSync(at('words'))).toBe(false);
    expect(record(...args).status).toBe(0);
    const run = words();
    expect(run.slice(-6)).toEqual(['--', ...args.slice(-5)]);
    fs.rmSync(at('words'));
    spawnSync('sh', ['-c', stdout], options);
    expect(words()).toEqual(run);
  });

  test('is printed for a usual kernel where perf is missing', () => {
    const { status, stdout, stderr } = machine({ PATH: root }).record('--print');
    expect(status).toBe(0);
    expect(eventsIn(stdout)).toContain('sched:sched_switch');
    expect(stdout).not.toMatch(/irq_vectors|blocked_reason/);
    expect(stderr).toContain('for a usual kernel');
  });
});

describe('refusals', () => {
  test.each([
    ['no perf', { PATH: root }, [], /no perf on the PATH[^]*apt install linux-perf/],
    [
      "a wrapper without this kernel's perf",
      { NO_PERF: 'WARNING: perf not found for kernel 6.8.0-31' },
      [],
      /It says: WARNING: perf not found for kernel 6.8.0-31\n[^]*linux-tools-/,
    ],
    ['no tracefs', { lacks: /./ }, [], /needs tracepoints[^]*\n {2}sudo /],
    ['no sched_switch', { lacks: /sched_switch/ }, [], /--preset cpu does without/],
    ["perf's own", { REFUSAL: 'Access is limited' }, ['true'], /is limited\n.*recorded nothing/],
    ['a mistyped program', {}, ['./sevrer'], /sevrer is no program/],
    ['a process that is gone', {}, ['--pid', '9999999'], /no process 9999999/],
    ['a missing folder', {}, ['-o', 'nowhere/perf.data'], /no such folder/],
    ['a duration of 0', {}, ['--duration', '0'], /Give seconds/],
    ['an unknown preset', {}, ['--preset', 'all'], /everything, cpu, locks/],
  ])('%s', (_, settings, args, message) => {
    const { record, at } = machine(settings);
    expect(record(...args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
    expect(fs.existsSync(at('perf.data'))).toBe(false);
  });

  test('the file of a perf that was killed is kept', () => {
    const { record, read } = machine({ KILLED: '1' });
    expect(record('true')).toMatchObject({ status: 2, stderr: expect.stringMatching(/is kept/) });
    expect(read('perf.data')).toHaveLength(200);
  });
});

describe('a recording', () => {
  test('never takes the place of a file', () => {
    const { record, at, read } = machine();
    for (const name of ['perf.data', 'perf-2.data']) fs.writeFileSync(at(name), 'precious');
    expect(record('-o', 'perf.data', 'true').stderr).toContain('perf.data exists');
    expect(record('true').stderr).toContain('Recording into perf-3.data');
    expect(read('perf-3.data')).toMatch(/^PERFILE2/);
    expect([read('perf.data'), read('perf-2.data')]).toEqual(['precious', 'precious']);
  });

  test("outlasts its command's failure, and leaves standard output to it", () => {
    expect(machine().record('--', 'sh', '-c', 'echo hello; exit 3')).toMatchObject({
      status: 0,
      stdout: 'hello\n',
      stderr: expect.stringContaining('sh ended with status 3'),
    });
  });

  test('ends its command after the duration', () => {
    const { status, stderr } = machine().record('--duration', '0.1s', 'sleep', '600');
    expect(status).toBe(0);
    expect(stderr).not.toContain('ended with');
  });

  test('gets the cached binaries and the JIT maps beside it', ({ onTestFinished }) => {
    const { record, at, read } = machine({ RECORDING: NODE_PROFILE });
    const cached = at(`.debug/.build-id/93/${BUILD_ID.slice(2)}`);
    fs.mkdirSync(cached, { recursive: true });
    fs.writeFileSync(`${cached}/elf`, 'the binary', { mode: 0o4755 });
    const map = `perf-${NODE_PID}.map`;
    fs.writeFileSync(`/tmp/${map}`, '1000 10 compiled\n', { flag: 'wx' });
    onTestFinished(() => fs.rmSync(`/tmp/${map}`));
    expect(record('true').stderr).toMatch(
      /1 binary, 1 JIT map[^]*perf.data --symbols perf.data.symbols\n$/,
    );
    const copy = `perf.data.symbols/usr/lib/x86_64-linux-gnu/libc.so.6/${BUILD_ID}/elf`;
    expect([read(copy), read(`perf.data.symbols/${map}`)]).toEqual([
      'the binary',
      '1000 10 compiled\n',
    ]);
    expect(fs.statSync(at(copy)).mode & 0o7111).toBe(0);
    expect(fs.statSync(at('perf.data.symbols')).mode & 0o077).toBe(0);
  });

  test('is served, with the pid as the search', async ({ onTestFinished }) => {
    const { options, read } = machine();
    const args = `record --no-open --port 0 --duration 0.01 --pid ${process.pid}`.split(' ');
    const { url, stop } = await startServer(process.execPath, [BIN, ...args], options);
    onTestFinished(stop);
    const parts = new URLSearchParams(url.hash.slice(1));
    expect(parts.get('search')).toBe(String(process.pid));
    const served = await fetch(new URL(`files/${parts.get('open')}/0`, url));
    expect(await served.text()).toBe(read('perf.data'));
  });

  test.for([
    ['SIGINT', /^http:/],
    ['SIGTERM', /^ended with 0$/],
  ])('is finished at %s, and opened only after Ctrl-C', async ([signal, next], context) => {
    const { options, read } = machine();
    const child = spawn(process.execPath, [BIN, 'record', '--no-open', '--port', '0'], options);
    context.onTestFinished(() => void child.kill());
    await once(child.stdout, 'data');
    child.kill(signal);
    const printed = once(child.stdout, 'data').then(String);
    const ended = once(child, 'exit').then(([status]) => `ended with ${status}`);
    expect(await Promise.race([printed, ended])).toMatch(next);
    expect(read('perf.data')).toMatch(/^PERFILE2/);
  });
});
