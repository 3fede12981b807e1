import { InvalidArgumentError, Option, type Command } from 'commander';
import { DEFAULT_MAX_EVENTS, HIGHEST_MAX_EVENTS } from '../base/load-limits';
import { formatCount, parseSeconds } from '../base/units';

export const DEFAULT_PORT = 7357;

function parsePort(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65535) {
    throw new InvalidArgumentError('A port is a number from 0 to 65535.');
  }
  return Number(text);
}

export const portOption = () =>
  new Option(
    '--port <number>',
    `the port to serve on (default: ${DEFAULT_PORT}, or any free one)`,
  ).argParser(parsePort);

export function parseTime(text: string): number {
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

export const examples = (...lines: string[]) =>
  `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;

export const repeated = (value: string, earlier?: string[]) => [...(earlier ?? []), value];

export const symbolsOption = () =>
  new Option(
    '--symbols <path>',
    'a binary, folder, archive or kallsyms that names frames (may be repeated)',
  ).argParser(repeated);

export const maxEventsOption = () =>
  new Option(
    '--max-events <count>',
    `refuse more than this (default: ${formatCount(DEFAULT_MAX_EVENTS)})`,
  ).argParser(parseEventCount);

/** A command that loads one recording. */
export const traceCommand = (program: Command, name: string) =>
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
    .addOption(maxEventsOption())
    .addOption(symbolsOption());

export const threadsOption = () =>
  new Option(
    '--threads <search>',
    'only these threads: names, patterns, ids or cgroups, with commas between',
  );
