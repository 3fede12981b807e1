import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { decodeLink } from '../../src/scenario/link';
import { BIN, perfloupe, SAMPLE, scratchFolder } from '../support/command';
import { SCENARIOS } from '../support/scenarios';

const folder = scratchFolder(afterAll);
const json = (value, indent = 0) => JSON.stringify(value, null, indent);
const linesOf = (text) => text.trimEnd().split('\n');
const run = (input) => perfloupe(['run', '-'], { input });
const refusal = (pattern) => ({
  status: 2,
  stderr: expect.stringMatching(new RegExp(`^(?=[^\\n]*${pattern.source})[^\\n]+\\n$`)),
});

describe('run', () => {
  const race = json(SCENARIOS.race);
  const fixed = json({ ...SCENARIOS.race, fixed: true });

  test('prints one result for each line, in order', () => {
    const { assign, stat, ring, threads } = SCENARIOS;
    const input = [race, fixed, ...[assign, stat, ring, threads].map((one) => json(one))];
    const { status, stdout, stderr } = run(input.join('\n'));
    const results = linesOf(stdout).map((line) => JSON.parse(line));
    expect({ status, stderr, count: results.length }).toEqual({ status: 0, stderr: '', count: 6 });
    expect(results[0].bad).toBeGreaterThan(0);
    expect(results[1].bad).toBe(0);
  });

  const indented = json(SCENARIOS.race, 2);
  test.each([
    ['indented', indented],
    ['with a byte-order mark and CRLF', `\uFEFF${indented.replaceAll('\n', '\r\n')}\r\n`],
    ['in UTF-16', Buffer.from(`\uFEFF${indented}`, 'utf16le')],
  ])('reads a file that is %s', (_, content) => {
    fs.writeFileSync(path.join(folder, 'saved.json'), content);
    const { stdout } = perfloupe(['run', 'saved.json'], { cwd: folder });
    expect(JSON.parse(stdout).bad).toBeGreaterThan(0);
  });

  test('goes on after a refused line, and names it at the end', () => {
    const result = run(`${race}\r\n\r\n{"version":1,"kind":"race"\r\n\uFEFF${fixed}\r\n`);
    expect(linesOf(result.stdout).map((line) => 'error' in JSON.parse(line))).toEqual([
      false,
      true,
      false,
    ]);
    expect(result).toMatchObject(refusal(/1 of 3 scenarios refused. Line 3: .*not valid JSON/));
  });

  test('ends quietly when its reader does', () => {
    const command = `"${process.execPath}" "${BIN}" run - 2>errors | head -1`;
    const output = execSync(command, { cwd: folder, input: `${fixed}\n`.repeat(20_000) });
    expect(JSON.parse(String(output)).bad).toBe(0);
    expect(fs.readFileSync(path.join(folder, 'errors'), 'utf8')).toBe('');
  });
});

test('link prints an address that holds each scenario', async () => {
  const scenarios = Object.values(SCENARIOS);
  const input = scenarios.map((one) => json(one)).join('\n');
  const base = 'https://example.org/tools/perfloupe/?theme=x';
  const links = linesOf(perfloupe(['link', '-', '--base', `${base}#old`], { input }).stdout);
  expect(links.map((link) => link.split('#')[0])).toEqual(scenarios.map(() => base));
  const places = await Promise.all(links.map((link) => decodeLink(link.split('#')[1])));
  expect(places).toMatchObject(scenarios.map((scenario) => ({ view: scenario.kind, scenario })));
});

test.each([
  [['run', 'absent.json'], '', /Cannot read absent.json: there is no such file/],
  [['run', '.'], '', /it is a folder/],
  [['run', '-'], ' \n', /standard input is empty/],
  [['run', '-'], json({ ...SCENARIOS.race, version: 2 }), /from a newer perfloupe/],
  [['run', '-'], json(SCENARIOS.trace), /nothing to run/],
  [['run'], '', /missing required argument/],
  [['link', '-', '--base', 'localhost:8080'], '', /--base needs a whole address/],
  [['link', '-'], `${json(SCENARIOS.race)}\n{}`, /Line 2: .*"kind" is one of/],
  [['sumary', 'perf.data', '--json'], '', /Did you mean "summary"\?/],
  [['report'], '', /neither a command nor a file. The commands are summary, waits/],
  [['--no-open', 'absent.data'], '', /Cannot read absent.data/],
  [['--port', 'http'], '', /A port is a number/],
])('refuses %j with status 2 and one line', (args, input, cause) => {
  expect(perfloupe(args, { input, cwd: folder })).toMatchObject(refusal(cause));
});

test('says what to do when there is nowhere to unpack to', () => {
  const env = { ...process.env, TMPDIR: path.join(folder, 'absent') };
  expect(perfloupe(['summary', SAMPLE], { env })).toMatchObject(refusal(/Set TMPDIR/));
});

test('the thread table has a column for unknown time when events were lost', () => {
  const { stdout } = perfloupe(['summary', 'test/fixtures/recorded/perf-lost-6.12/perf.data.xz']);
  expect(stdout).toMatch(/unknown +wake max +switches/);
});

describe('terminal escapes', () => {
  const name = 'a\x1bc\x07\x9b\u202eb';
  const shown = String.raw`a\u001bc\u0007\u009b\u202eb`;
  const raw = /[^\P{Cc}\n]|\u202e/u;
  const input = [1, 2, 3]
    .map((second) => {
      const [from, to] = second % 2 ? [7, 8] : [8, 7];
      return `  ${name}-${from} [000] d..2. ${second}.000000: sched_switch: prev_comm=${name} prev_pid=${from} prev_prio=120 prev_state=S ==> next_comm=${name} next_pid=${to} next_prio=120\n`;
    })
    .join('');

  test('in a thread name are spelt out in tables, and survive in JSON', () => {
    const table = perfloupe(['summary', '-'], { input }).stdout;
    expect(table).toContain(shown);
    expect(table).not.toMatch(raw);
    const { stdout } = perfloupe(['summary', '-', '--json'], { input });
    expect(stdout).not.toMatch(raw);
    expect(JSON.parse(stdout).threads[0].comm).toBe(name);
  });

  test.each([[['run', name]], [[`--${name}`]]])('in %j are spelt out in the refusal', (args) => {
    const { stderr } = perfloupe(args);
    expect(stderr).toContain(shown);
    expect(stderr).not.toMatch(raw);
  });
});

test.each(['', 'summary', 'waits', 'counters', 'run', 'link'])(
  'the examples in "%s --help" work as typed',
  (command) => {
    for (const name of ['perf.data', 'trace.dat']) {
      fs.copyFileSync(SAMPLE, path.join(folder, name));
    }
    fs.writeFileSync(path.join(folder, 'scenario.json'), json(SCENARIOS.race));
    const help = perfloupe(command ? ['help', command] : ['--help']).stdout;
    const example = linesOf(help.split('Examples:\n')[1])
      .map((line) => line.trim().split(/ {3,}/)[0])
      .find((line) => line.includes(`perfloupe ${command || 'summary'}`));
    const script = `perfloupe() { "${process.execPath}" "${BIN}" "$@"; }; ${example}`;
    expect(String(execSync(script, { cwd: folder }))).not.toBe('');
  },
);

test('waits says that a file is cut, beside the waits that it still holds', () => {
  const whole = fs.readFileSync('test/fixtures/recorded/perf-futex-6.12/script-ns.txt.xz');
  const input = whole.subarray(0, whole.length >> 1);
  const { status, stdout, stderr } = perfloupe(['waits', '-', '--json'], { input });
  expect(status).toBe(0);
  expect(JSON.parse(stdout).length).toBeGreaterThan(0);
  expect(stderr).toContain('cut short');
});
