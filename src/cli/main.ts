#!/usr/bin/env node
import { fileURLToPath } from 'node:url';
import { Command, InvalidArgumentError } from 'commander';
import { version } from '../../package.json';
import { isInputError } from '../base/input-error';
import { DEFAULT_MAX_EVENTS, HIGHEST_MAX_EVENTS } from '../base/load-limits';
import { formatCount, parseSeconds } from '../base/units';
import type { CountersOptions } from './commands/counters';
import type { LoadFlags } from './load';
import { refuseMistypedCommand } from './mistyped';
import { printable } from './output';

const REFUSED = 2;
const DEFAULT_PORT = 7357;

function parsePort(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65535) {
    throw new InvalidArgumentError('A port is a number from 0 to 65535.');
  }
  return Number(text);
}

function parseTime(text: string): number {
  const seconds = parseSeconds(text);
  if (Number.isNaN(seconds)) {
    throw new InvalidArgumentError("Give seconds from the trace's start, with a point: 2.5.");
  }
  return seconds;
}

function parseEventCount(text: string): number {
  const count = /^\d+([,_]\d{3})*$/.test(text) ? Number(text.replace(/\D/g, '')) : 0;
  if (count < 1 || count > HIGHEST_MAX_EVENTS) {
    throw new InvalidArgumentError(`Give a number from 1 to ${formatCount(HIGHEST_MAX_EVENTS)}.`);
  }
  return count;
}

const printableLines = (text: string) => text.split('\n').map(printable).join('\n');

const examples = (...lines: string[]) =>
  `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;

// Each command's code loads only when it runs.
const program = new Command('perfloupe')
  .description('See why threads waited, who held the lock, and what perf stat will count.')
  .version(version)
  .enablePositionalOptions()
  .helpCommand(true)
  .configureOutput({
    outputError: (text, write) => write(printableLines(text)),
  })
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : REFUSED))
  .argument('[path...]', 'a trace to open in the app: a file, an archive or a CTF folder')
  .option(
    '--port <number>',
    `the port to serve on (default: ${DEFAULT_PORT}, or any free one)`,
    parsePort,
  )
  .option('--no-open', 'print the address, but do not open a browser')
  .addHelpText(
    'after',
    examples(
      'perfloupe perf.data                 open a trace in the app',
      'perfloupe summary trace.dat         print its totals and findings',
      'perfloupe waits perf.data --json    list every lock wait with its owner',
      "perfloupe counters --cpu skylake -e '{cycles,instructions},branches' --regroup",
    ),
  )
  .action(async (paths: string[], { port, open }: { port?: number; open: boolean }) => {
    const appFolder = fileURLToPath(new URL(/* @vite-ignore */ '../app', import.meta.url));
    const ports = port === undefined ? [DEFAULT_PORT, 0] : [port];
    await (await import('./commands/serve')).serve(paths, { appFolder, ports, open });
  });

/** A command that loads one recording. */
const traceCommand = (name: string) =>
  program
    .command(name)
    .argument(
      '<path...>',
      'a recording and its companions (kallsyms, bpftrace output); - is standard input',
    )
    .option(
      '--from <seconds>',
      "leave out events before this time from the trace's start",
      parseTime,
    )
    .option('--to <seconds>', 'leave out events after this time', parseTime)
    .option('--scheduler-only', 'keep only the events that make the timeline')
    .option(
      '--max-events <count>',
      `refuse more than this (default: ${formatCount(DEFAULT_MAX_EVENTS)})`,
      parseEventCount,
    )
    .option('--json', 'print JSON');

traceCommand('summary')
  .description("print a trace's totals and findings")
  .addHelpText(
    'after',
    examples('perfloupe summary perf.data', 'perf script | perfloupe summary - --json'),
  )
  .action(async (paths: string[], options: LoadFlags & { json?: boolean }) =>
    (await import('./commands/summary')).summary(paths, options),
  );

traceCommand('waits')
  .description('print every lock wait, with its owner')
  .addHelpText(
    'after',
    examples('perfloupe waits trace.dat', 'perfloupe waits perf.data owners.txt --json'),
  )
  .action(async (paths: string[], options: LoadFlags & { json?: boolean }) =>
    (await import('./commands/waits')).waits(paths, options),
  );

const repeated = (value: string, earlier?: string[]) => [...(earlier ?? []), value];

function parseCounters(text: string): CountersOptions['counters'] {
  const [, general, fixed] = /^\s*(\d+)\s*(?:\+\s*(\d+)\s*)?$/.exec(text) ?? [];
  if (!general) throw new InvalidArgumentError('Give a number, or general and fixed ones: 4+3.');
  return { general: Number(general), ...(fixed && { fixed: Number(fixed) }) };
}

program
  .command('counters')
  .description('predict what perf stat will count, and plan a better event list')
  .option('--cpu <name>', 'the CPU model (default: this machine); a wrong name lists them all')
  .option(
    '--cpu-info <file>',
    'take the machine from /proc/cpuinfo, or the output of lscpu or dmesg (may be repeated)',
    repeated,
  )
  .requiredOption(
    '-e, --events <list>',
    'the events, as perf takes them (may be repeated), or a whole perf command',
    repeated,
  )
  .option('--smt', 'SMT is on')
  .option('--no-smt', 'SMT is off')
  .option('--watchdog', 'the NMI watchdog is on')
  .option('--no-watchdog', 'the NMI watchdog is off')
  .option('--guest', 'a virtual machine, whose counters are not known')
  .option('--counters <general[+fixed]>', 'how many counters it has, such as 4+3', parseCounters)
  .option('--event-file <file>', "a vendor's event JSON, for names that the catalog lacks")
  .option('--observed <file>', 'real output of perf stat, to set beside the prediction')
  .option('--regroup', 'also print a better list, and the fewest runs that count everything')
  .option('--json', 'print JSON')
  .addHelpText(
    'after',
    examples("perfloupe counters --cpu skylake -e '{cycles,instructions},branches' --regroup"),
  )
  .action(async (options: CountersOptions) =>
    (await import('./commands/counters')).counters(options),
  );

program
  .command('run')
  .description('run scenarios, and print one JSON result a line')
  .argument('<file>', 'one scenario in JSON, or one a line; - is standard input')
  .addHelpText(
    'after',
    examples(
      `echo '{"version":1,"kind":"race","race":"wakeup-state","fixed":false}' | perfloupe run -`,
    ),
  )
  .action(async (path: string) => (await import('./commands/run')).run(path));

program
  .command('link')
  .description('print the link that opens a scenario')
  .argument('<file>', 'a scenario in JSON, or one a line; - is standard input')
  .option('--base <url>', 'where the app is served', `http://127.0.0.1:${DEFAULT_PORT}/`)
  .addHelpText(
    'after',
    examples('perfloupe link scenario.json --base https://example.org/perfloupe/'),
  )
  .action(async (path: string, options: { base: string }) =>
    (await import('./commands/link')).link(path, options),
  );

function refuse(message: string): void {
  process.stderr.write(`perfloupe: ${printableLines(message)}\n`);
  process.exitCode = REFUSED;
}

process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
  // `perfloupe waits … | head` closes the pipe early, which is no fault.
  if (code !== 'EPIPE') refuse(`Cannot write the output (${message}).`);
  process.exit();
});

async function main(): Promise<void> {
  const commands = [...program.commands.map((command) => command.name()), 'help'];
  refuseMistypedCommand(process.argv[2], commands);
  await program.parseAsync();
}

main().catch((error: unknown) => {
  if (!isInputError(error)) throw error;
  refuse(error.message);
});
