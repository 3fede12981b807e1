import { InvalidArgumentError, Option, type Command } from 'commander';
import { CALL_GRAPHS, PRESET_NAMES, PRESETS } from '../base/record-presets';
import { parseSeconds } from '../base/units';
import type { RecordOptions } from './commands/record';
import { examples, portOption } from './options';

function parseDuration(text: string): number {
  const seconds = parseSeconds(text);
  if (!(seconds >= 0.001)) throw new InvalidArgumentError('Give seconds, from 0.001 up: 5 or 2.5.');
  return seconds;
}

function parsePid(text: string): number {
  if (!/^[1-9]\d{0,6}$/.test(text.trim())) throw new InvalidArgumentError('Give one process id.');
  return Number(text);
}

function parsePreset(text: string): string {
  const name = PRESET_NAMES.find((known) => known === text.toLowerCase());
  if (!name) throw new InvalidArgumentError(`The presets are ${PRESET_NAMES.join(', ')}.`);
  return name;
}

const PRESET_LINES = PRESET_NAMES.map((name) => `  ${name.padEnd(12)}${PRESETS[name].about}`);

export function addRecordCommand(program: Command): void {
  program
    .command('record')
    .description('record with perf, and open the result')
    .argument('[command...]', 'what to run meanwhile; the recording ends with it')
    .passThroughOptions()
    .addOption(
      new Option('--preset <name>', 'what to record').default('everything').argParser(parsePreset),
    )
    .option(
      '--duration <seconds>',
      'stop after this long (default: when the command ends, or at Ctrl-C)',
      parseDuration,
    )
    .option('--pid <pid>', 'the running process to look at', parsePid)
    .option('-o, --output <file>', 'where to write (default: perf.data, or the next free name)')
    .addOption(
      new Option('--call-graph <method>', 'dwarf is for code without frame pointers')
        .choices(CALL_GRAPHS)
        .default('fp'),
    )
    .option('--print', "only print perf's command")
    .option('--no-open', 'end after recording; with --port, serve but open no browser')
    .addOption(portOption())
    .addHelpText('after', `\nPresets:\n${PRESET_LINES.join('\n')}`)
    .addHelpText(
      'after',
      examples(
        'sudo perfloupe record --duration 5',
        'sudo perfloupe record --preset locks --pid 1234',
        'perfloupe record --preset cpu -- ./server --requests 1000',
      ),
    )
    .action(async (command: string[], options: RecordOptions) =>
      (await import('./commands/record')).record(command, options),
    );
}
