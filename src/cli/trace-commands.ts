import { Option, type Command } from 'commander';
import { GROUPINGS } from '../base/groupings';
import type { CheckOptions } from './commands/check';
import type { CompareOptions } from './commands/compare';
import type { CutOptions } from './commands/cut';
import type { QueryOptions } from './commands/query';
import type { StacksOptions } from './commands/stacks';
import type { TimeOptions } from './commands/time';
import type { LoadFlags } from './load';
import { examples, maxEventsOption, symbolsOption, threadsOption, traceCommand } from './options';

/** The commands that read a recording. Each one's code loads only when it runs. */
export function addTraceCommands(program: Command): void {
  traceCommand(program, 'summary')
    .option('--json', 'print JSON')
    .description("print a trace's totals and findings")
    .addHelpText(
      'after',
      examples('perfloupe summary perf.data', 'perf script | perfloupe summary - --json'),
    )
    .action(async (paths: string[], options: LoadFlags & { json?: boolean }) =>
      (await import('./commands/summary')).summary(paths, options),
    );

  traceCommand(program, 'waits')
    .option('--json', 'print JSON')
    .description('print every lock wait, with its owner')
    .addHelpText(
      'after',
      examples('perfloupe waits trace.dat', 'perfloupe waits perf.data owners.txt --json'),
    )
    .action(async (paths: string[], options: LoadFlags & { json?: boolean }) =>
      (await import('./commands/waits')).waits(paths, options),
    );

  traceCommand(program, 'time')
    .description("print where each thread's and each span's time went")
    .option('--json', 'print JSON, which has each thread by itself')
    .addOption(threadsOption())
    .addOption(
      new Option('--by <grouping>', 'how to gather threads').choices(GROUPINGS).default('name'),
    )
    .addHelpText(
      'after',
      examples(
        'perfloupe time perf.data',
        "perfloupe time perf.data --threads 'worker-*' --by thread",
      ),
    )
    .action(async (paths: string[], options: TimeOptions) =>
      (await import('./commands/time')).time(paths, options),
    );

  program
    .command('compare')
    .description('print what got worse and what got better')
    .argument('<before>', 'a recording: a file, an archive or a folder')
    .argument('<after>', 'a later one')
    .option('--json', 'print JSON')
    .addOption(new Option('--markdown', 'print Markdown, for a pull request').conflicts('json'))
    .addOption(threadsOption())
    .addOption(symbolsOption())
    .addOption(maxEventsOption())
    .addHelpText('after', examples('perfloupe compare yesterday.data today.data'))
    .action(async (before: string, after: string, options: CompareOptions) =>
      (await import('./commands/compare')).compare(before, after, options),
    );

  traceCommand(program, 'check')
    .description('exit with 1 unless every rule is seen to hold')
    .requiredOption(
      '--max <rule...>',
      'MEASURE=LIMIT: wake, lock, disk, call.NAME or span.NAME with .p50, .p99, .max, .total or .count; cause.NAME; finding.KIND',
    )
    .addOption(threadsOption())
    .option('--baseline <path>', 'the recording that limits such as +20% and 1.5x refer to')
    .option('--json', 'print JSON')
    .addHelpText(
      'after',
      examples(
        "perfloupe check perf.data --threads 'worker-*' --max wake.p99=5ms cause.lock=10%",
        'perfloupe check trace.dat --max finding.deadlock=0',
        'perfloupe check today.dat --baseline main.dat --max span.request.p99=+20%',
      ),
    )
    .action(async (paths: string[], options: CheckOptions) =>
      (await import('./commands/check')).check(paths, options),
    );

  traceCommand(program, 'cut')
    .description('save a range as a small excerpt that every command opens')
    .requiredOption('-o, --output <file>', 'NAME.perfloupe, or NAME.html, which opens by itself')
    .option('--note <text>', 'a note for whoever opens it')
    .option('--replace-names', 'replace the names of threads, files, functions and spans')
    .option('--force', 'overwrite the output if it exists')
    .addHelpText('after', examples('perfloupe cut perf.data --from 12 --to 13 -o stall.perfloupe'))
    .action(async (paths: string[], options: CutOptions) =>
      (await import('./commands/cut')).cut(paths, options),
    );

  traceCommand(program, 'query <sql>')
    .description('run SQL over a trace')
    .option('--json', 'print an array of rows')
    .addOption(new Option('--csv', 'print CSV').conflicts('json'))
    .addOption(
      new Option('--parquet <file>', 'write a new Parquet file, with host and recording').conflicts(
        ['json', 'csv'],
      ),
    )
    .addHelpText(
      'after',
      examples(
        "perfloupe query 'from schema' perf.data",
        "perfloupe query 'select comm, cause, sum(duration_ns) from states group by all' perf.data",
        "perfloupe query 'from states' perf.data --parquet states.parquet",
      ),
    )
    .action(async (sql: string, paths: string[], options: QueryOptions) =>
      (await import('./commands/query')).query(sql, paths, options),
    );

  traceCommand(program, 'stacks')
    .description('print folded stacks: thread;outer;...;inner WEIGHT')
    .addOption(
      new Option(
        '--kind <kind>',
        'what to weigh by (default: the first that the trace has)',
      ).choices(['cpu', 'off-cpu', 'wall', 'locks']),
    )
    .addOption(new Option('--event <name>', "weigh by this event's samples").conflicts('kind'))
    .addOption(threadsOption())
    .option('--wakers', "put each waker's stack on top of the sleep that it ended")
    .option('--idle', "keep the idle tasks' samples")
    .addOption(
      new Option('--format <format>', 'what to print')
        .choices(['folded', 'svg', 'pprof'])
        .default('folded'),
    )
    .addHelpText(
      'after',
      examples(
        'perfloupe stacks perf.data',
        'perfloupe stacks perf.data --kind wall --symbols perf.data.tar.bz2 --format svg > wall.svg',
      ),
    )
    .action(async (paths: string[], options: StacksOptions) =>
      (await import('./commands/stacks')).stacks(paths, options),
    );
}
