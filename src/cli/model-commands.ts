import { InvalidArgumentError, type Command } from 'commander';
import type { CountersOptions } from './commands/counters';
import { DEFAULT_PORT, examples, repeated } from './options';

function parseCounters(text: string): CountersOptions['counters'] {
  const [, general, fixed] = /^\s*(\d+)\s*(?:\+\s*(\d+)\s*)?$/.exec(text) ?? [];
  if (!general) throw new InvalidArgumentError('Give a number, or general and fixed ones: 4+3.');
  return { general: Number(general), ...(fixed && { fixed: Number(fixed) }) };
}

/** The commands of the counter planner and the stepped models. */
export function addModelCommands(program: Command): void {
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
}
