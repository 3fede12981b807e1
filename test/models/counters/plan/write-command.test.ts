import { expect, test } from 'vitest';
import { planOf } from '../stat-support';

const TYPED = "'{cycles,branches,branch-misses,cache-references,cache-misses}'";
const BETTER = "'{cycles,branches,branch-misses,cache-references},cache-misses'";

test.each([
  'perf stat -e LIST -p $(pidof x) -- sleep 1',
  'perf stat -x, -o "$HOME/my log" -e LIST ./a `id -u` $HOME/x ~/y *.txt "a; b"',
  'perf stat -e LIST wc < notes 2>&1 | tee log && echo done # twice',
  'cd build && env A="b c" D=$(id) taskset -c 2 ~/bin/perf_5.10 stat -e LIST ./a > out',
  'for n in 1 2; do sudo perf stat -r $n -e LIST ./a; done',
  'perf stat -e LIST psql <<EOF\nselect 1;\nEOF',
])('only the list changes in %j', async (typed) => {
  const { command } = await planOf(typed.replace('LIST', TYPED));
  expect(command).toBe(typed.replace('LIST', BETTER));
});

test.each([
  ['[root@box ~]# sudo -u postgres ./perf', 'sudo -u postgres ./perf'],
  ['(venv) me@box:~/src$ timeout 10 perf', 'timeout 10 perf'],
  ['➜  src git:(main) ✗ numactl -N0 perf', 'numactl -N0 perf'],
  ['Try this: SUDO PERF', 'sudo perf'],
  ['$perf', 'perf'],
  ['1. perf', 'perf'],
])('%j starts the better command as %j', async (typed, start) => {
  const { command } = await planOf(`${typed} stat -e ${TYPED} ls`);
  expect(command).toBe(`${start} stat -e ${BETTER} ls`);
});

test('-G follows -e, and each event keeps its cgroup', async () => {
  const typed =
    'perf stat -a -e cycles,branches,branch-misses -G a,,c -e cache-misses,bus-cycles -G d,e sleep 1';
  expect((await planOf(typed)).runCommands).toEqual([
    'perf stat -a -e cycles,branches,branch-misses,cache-misses -G a,,c,d sleep 1',
    'perf stat -a -e bus-cycles -G e sleep 1',
  ]);
});
