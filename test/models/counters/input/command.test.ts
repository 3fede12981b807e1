import { expect, test } from 'vitest';
import { explain } from '../../../../src/engine/areas/stat';
import { commandWith, parseCommand } from '../../../../src/models/counters/input/command';
import { predict, scenario } from '../stat-support';

const namesIn = async (text, cpu?) => (await predict(text, cpu)).events.map(({ name }) => name);

test.each([
  '{cycles,branches},cs',
  "'{cycles,branches},cs'",
  '$ {cycles, branches}, cs\r\n',
  'My events:\n\n{cycles,\n branches}\ncs\n',
  "-e '{cycles,branches}' -e cs",
  "perf stat -e '{cycles,branches},cs' ./a.out",
  '\ufeff$ sudo perf stat --event="{cycles,branches}" -ecs -- sleep 1 2>&1 | tee log',
  '[root@box ~]# perf stat -r 3 -x, -ae \\{cycles,branches\\},cs sleep 1 # twice',
  "me@box:~/src$ LC_ALL=C /usr/bin/perf_6.1 stat \\\r\n  -e '{cycles,branches}',\\\r\n  cs \\\r\n  ls",
  'Here is my perf stat command:\n\n> > perf stat –e ‘{cycles,branches}’\n> > -e cs ls\n\nThanks, it’s odd',
  '```sh\nperf\u00a0stat -e {cycles,\nbranches},cs ls\n```',
  'PERF STAT -E {CYCLES,Branches},CS ls',
])('%j names the same events', async (text) => {
  const { events } = await predict(text);
  expect(events.map(({ name, group }) => [name.toLowerCase(), group])).toEqual([
    ['cycles', 0],
    ['branches', 0],
    ['cs', undefined],
  ]);
});

test('perf adds its default and detailed events', async () => {
  expect(await namesIn('perf stat ls', 'amdzen3')).toEqual(
    'task-clock context-switches cpu-migrations page-faults cycles stalled-cycles-frontend instructions branches branch-misses'.split(
      ' ',
    ),
  );
  expect(await namesIn('perf stat -e cs -d ls')).toHaveLength(5);
  expect(await namesIn('perf stat -e cs -dd -d ls')).toHaveLength(13);
});

test('every form of event is read', async () => {
  const list =
    "g{cpu/event=0xd1,umask=1,name='a,b'/uk,cpu/r1a/,cpu/L1-dcache-loads/}:W,l1d-read-miss:u,mem:0x1000/8:w,syscalls:sys_enter_*,sched:sched_switch:k,mem-loads/ldlat=30/,unc_m_cas_count.rd,duration_time";
  const { events } = await predict(list, 'skylake', { smt: false });
  expect(events.map(({ status }) => status)).toEqual(Array(10).fill('counted'));
});

test('what is not modelled is named', async () => {
  const { notes } = await predict('perf stat -M IPC --frobnicate -G a -e cycles ls');
  expect(notes.map(({ message }) => message.split(' ')[0])).toEqual(['-M', '--frobnicate', '-G']);
  await expect(predict('perf stat -M IPC ls')).rejects.toThrow('-M is not modelled');
  expect((await predict('perf stat ls', 'icelake')).notes[0].message).toContain('Default');
});

test.each([
  ["$ perf stat \\\n -e 'cs,instrctions' ls", 'instrctions', 'Did you mean instructions?'],
  ['cs,l1d_pend_mis.pending', 'l1d_pend_mis.pending', 'Did you mean l1d_pend_miss.pending?'],
  ['cpu/evnt=1/', 'evnt', 'Did you mean event?'],
  ['cpu/event=0x100/', '0x100', 'at most 0xff'],
  ['cpu/event=c0/', 'c0', 'has no event'],
  ['cpu_core/cycles/', 'cpu_core', 'has no PMU'],
  ['cs,{cycles,branches', '{', 'never closed'],
  ['{cycles,{cs}}', '{', 'do not nest'],
  ['cycles:uu', 'uu', 'too often'],
  ['cycles:x', 'x', 'no modifier'],
  ['cycles:kernel', 'cycles:kernel', 'no list of modifiers'],
  ['cycles:W', 'W', 'for groups'],
  ['{cycles:pp}:pp', 'cycles:pp', 'more than three'],
  ['cycles branches', 'branches', 'Expected a comma'],
  ['cycles,', ',', 'ends where an event'],
  ['perf stat -e "cycles ls', '"', 'never closed'],
  ['perf stat -e', '-e', 'needs a value'],
  ['perf top -e cycles', 'perf top', 'Only perf stat and perf record'],
  ['constructor', 'constructor', 'has no event'],
])('%j is marked at %j', async (text, marked, message) => {
  const { problem } = await explain(scenario(text));
  expect(text.slice(problem.span.start, problem.span.end)).toBe(marked);
  expect(problem.message).toContain(message);
});

test('a spelling that perf would refuse is read, and said so', async () => {
  expect((await predict('r01C2,L1D.REPLACEMENT,LLC-loads')).notes).toEqual([]);
  expect((await predict('llc-loads:U')).notes[0].message).toContain('read as LLC-loads:u');
  const { notes } = await predict('cpu/event=0x3c/', 'alderlake');
  expect(notes.at(-1).message).toContain('read as cpu_core/event=0x3c/');
});

test('too many events are refused', async () => {
  await expect(predict(Array(513).fill('cs').join())).rejects.toThrow('more than 512');
});

test('a rewritten command keeps the options and runs nothing else', () => {
  const rewritten = (text) => commandWith(parseCommand(text), '{a,b}');
  expect(rewritten('sudo perf stat -ad -x, -e cs -o "my log" ~/bin/x "a; b" > out')).toBe(
    "sudo perf stat -a -x , -o 'my log' -e '{a,b}' -- ~/bin/x 'a; b'",
  );
  expect(rewritten('perf stat -e cs -p $PID $(echo hi) && echo done')).toBe(
    `perf stat -p "$PID" -e '{a,b}' -- '$(echo hi)'`,
  );
  expect(rewritten('cs')).toBe("perf stat -e '{a,b}' -- ./program");
});

test.each([
  ['OMP_NUM_THREADS=4 taskset -c 2 perf', 'OMP_NUM_THREADS=4 taskset -c 2 perf'],
  ['[root@box ~]# sudo -u postgres ./perf', 'sudo -u postgres ./perf'],
  ['(venv) me@box:~/src$ timeout 10 ~/bin/perf_5.10', 'timeout 10 ~/bin/perf_5.10'],
  ['➜  src git:(main) ✗ numactl -N0 perf', 'numactl -N0 perf'],
  ['env A="b c" D=$(id) perf', "env A='b c' D='$(id)' perf"],
  ['Try this: SUDO PERF', 'sudo perf'],
  ['$perf', 'perf'],
  ['1. perf', 'perf'],
])('%j starts a rewritten command as it started the original', (typed, start) => {
  const command = parseCommand(`${typed} stat -e cs ls`);
  expect(commandWith(command, 'cs')).toBe(`${start} stat -e cs -- ls`);
  expect(command.unmodelled).toEqual([]);
});

test.each([
  ['ssh box perf stat -e cs ls', 'leave out "ssh box"'],
  ['$ cd build && sudo perf stat -e cs ls', 'leave out "cd build &&"'],
  ['perf stat -e cs wc *.txt', 'A wildcard'],
  ['perf stat -e cs wc $HOME/notes', 'a variable inside a word'],
  ['perf stat -e cs wc < notes', 'leave out the <'],
  ['perf stat -e cycles;instructions ./a', 'Put commas between events'],
])('what a rewritten %j loses is named', (typed, loss) => {
  expect(parseCommand(typed).unmodelled).toEqual([expect.stringContaining(loss)]);
});
