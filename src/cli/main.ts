#!/usr/bin/env node
import { Command } from 'commander';
import { version } from '../../package.json';
import { isInputError } from '../base/input-error';
import { missingNodeFlags, restartWith } from './address-limit';
import type { ServeOptions } from './commands/serve';
import { refuseMistypedCommand } from './mistyped';
import { addModelCommands } from './model-commands';
import { examples, portOption, symbolsOption } from './options';
import { printable } from './output';
import { addRecordCommand } from './record-command';
import { addTraceCommands } from './trace-commands';

const REFUSED = 2;

const printableLines = (text: string) => text.split('\n').map(printable).join('\n');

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
  .addOption(portOption())
  .option('--no-open', 'print the address, but do not open a browser')
  .addOption(symbolsOption())
  .addHelpText(
    'after',
    examples(
      'perfloupe perf.data                 open a trace in the app',
      'perfloupe summary trace.dat         print its totals and findings',
      'perfloupe waits perf.data --json    list every lock wait with its owner',
      "perfloupe counters --cpu skylake -e '{cycles,instructions},branches' --regroup",
    ),
  )
  .action(async (paths: string[], options: ServeOptions) =>
    (await import('./commands/serve')).serve(paths, options),
  );

addTraceCommands(program);
addRecordCommand(program);
addModelCommands(program);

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
  const flags = missingNodeFlags();
  if (flags.length > 0) return restartWith(flags);
  const commands = [...program.commands.map((command) => command.name()), 'help'];
  refuseMistypedCommand(process.argv[2], commands);
  // SQL that starts with a comment is no option.
  const isSql = (word: string) => process.argv[2] === 'query' && /^--(\s|.*\n)/.test(word);
  await program.parseAsync(process.argv.map((word) => (isSql(word) ? ` ${word}` : word)));
}

main().catch((error: unknown) => {
  if (!isInputError(error)) throw error;
  refuse(error.message);
});
