import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import which from 'which';
import { InputError, isInputError, messageOf } from '../../base/input-error';
import {
  missingTracepoints,
  perfArguments,
  shellLine,
  USUAL_ABILITIES,
  type Abilities,
  type Recording,
} from '../../base/record-presets';
import { plural } from '../../base/units';
import { printable } from '../output';
import { abilitiesFor, rightsCure } from '../record/machine';
import {
  checkOutput,
  DEFAULT_OUTPUT,
  freeOutputName,
  stateOf,
  symbolsFolderOf,
} from '../record/output-file';
import { saveSymbols } from '../record/save-symbols';
import { become, handOver, sudoUser, type SudoUser } from '../record/sudo-user';
import { serve } from './serve';

export interface RecordOptions extends Omit<Recording, 'command' | 'seconds'> {
  duration?: number;
  print?: boolean;
  open: boolean;
  port?: number;
}

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** The status with which `timeout` says that the time is up. */
const TIMED_OUT = 124;

/** Standard output belongs to the recorded command. */
const say = (...lines: string[]) =>
  process.stderr.write(lines.map((line) => `${printable(line)}\n`).join(''));

function sayWhatIsLeftOut({ preset }: Recording, abilities: Abilities): void {
  const missing = missingTracepoints(preset, abilities);
  if (missing.length > 0) say(`Left out, as this kernel lacks them: ${missing.join(', ')}.`);
  if (!abilities.hasKernelStacks) say('Time in the kernel is left out, since that needs root.');
}

function printCommand(recording: Recording): void {
  let abilities = USUAL_ABILITIES;
  try {
    abilities = abilitiesFor(recording);
  } catch (error) {
    if (!isInputError(error)) throw error;
    say("This machine's perf or tracepoints are out of reach, so this is for a usual kernel.");
  }
  sayWhatIsLeftOut(recording, abilities);
  // Not `printable`: its escapes would change the words, and they are the user's own.
  process.stdout.write(`${shellLine(['perf', ...perfArguments(recording, abilities)])}\n`);
}

function checkTarget({ command: [program] = [], pid }: Recording): void {
  if (pid !== undefined && !fs.existsSync(`/proc/${pid}`)) {
    throw new InputError(`There is no process ${pid}.`);
  }
  if (program !== undefined && which.sync(program, { nothrow: true }) === null) {
    const hint = sudoUser() ? ' sudo has a PATH of its own: give its full path.' : '';
    throw new InputError(`${program} is no program that can be run.${hint}`);
  }
}

function endOf({ command: [program] = [], seconds }: Recording): string {
  if (program === undefined) {
    return seconds === undefined ? 'until Ctrl-C' : `for ${seconds} s, or until Ctrl-C`;
  }
  return `until ${program} ends${seconds === undefined ? '' : `, for ${seconds} s at most`}`;
}

/** A signal ends only perf, which then finishes its file. */
async function runPerf(words: string[]) {
  let stoppedBy: NodeJS.Signals | undefined;
  const stop = (signal: NodeJS.Signals) => {
    stoppedBy = signal;
    perf.kill('SIGINT');
  };
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  const perf = spawn('perf', words, { stdio: 'inherit' });
  const [status, signal] = (await once(perf, 'exit')) as [number | null, NodeJS.Signals | null];
  for (const each of STOP_SIGNALS) process.off(each, stop);
  return { status, signal, stoppedBy };
}

function checkResult(recording: Recording, output: string): void {
  const state = stateOf(output);
  if (state === 'finished') return;
  if (state === 'unfinished') {
    throw new InputError(`perf did not finish ${output}. What it wrote is kept.`);
  }
  fs.rmSync(output, { force: true });
  throw new InputError(
    `perf recorded nothing. ${rightsCure(recording) ?? 'Its reason is above. In a container, record on its host.'}`,
  );
}

/** Returns the folder, unless there was nothing to save. A failure here must not cost the recording. */
async function keepSymbols(output: string, user?: SudoUser): Promise<string | undefined> {
  const folder = symbolsFolderOf(output);
  say('Collecting symbols.');
  try {
    // For its owner alone, as kallsyms tells where the kernel lies.
    fs.mkdirSync(folder, { mode: 0o700 });
    const { hasKallsyms, binaries, jitMaps } = await saveSymbols(output, folder);
    const saved = [
      hasKallsyms && 'kallsyms',
      binaries > 0 && plural(binaries, 'binary', 'binaries'),
      jitMaps > 0 && plural(jitMaps, 'JIT map'),
    ].filter(Boolean);
    if (saved.length > 0) {
      say(`Saved in ${folder}, which another machine needs for names: ${saved.join(', ')}.`);
    }
  } catch (error) {
    if (!isInputError(error) && (error as NodeJS.ErrnoException).code === undefined) throw error;
    say(`Not all symbols were saved in ${folder}: ${messageOf(error)}`);
  }
  if (!fs.existsSync(folder)) return undefined;
  if (fs.readdirSync(folder).length === 0) {
    fs.rmdirSync(folder);
    return undefined;
  }
  giveTo(user, folder);
  return folder;
}

/** Some file systems have no owners to change. */
function giveTo(user: SudoUser | undefined, name: string): void {
  try {
    if (user && fs.existsSync(name)) handOver(name, user);
  } catch (error) {
    say(`${name} still belongs to root (${messageOf(error)}).`);
  }
}

/** A bare word could be taken for a command, and a dash for an option. */
const asPath = (name: string) => (/^([a-z]+$|-)/i.test(name) ? `./${name}` : name);

export async function record(command: string[], options: RecordOptions): Promise<void> {
  const { duration: seconds, print, open, port, ...rest } = options;
  const output = options.output ?? freeOutputName();
  const recording: Recording = { ...rest, command, seconds, output };
  if (print) return printCommand(recording);

  checkOutput(output);
  checkTarget(recording);
  const abilities = abilitiesFor(recording);
  sayWhatIsLeftOut(recording, abilities);
  if (output !== (options.output ?? DEFAULT_OUTPUT)) say(`${DEFAULT_OUTPUT} is taken.`);
  say(`Recording into ${output} ${endOf(recording)}.`);

  const { status, signal, stoppedBy } = await runPerf(perfArguments(recording, abilities));
  const user = sudoUser();
  giveTo(user, output);
  checkResult(recording, output);
  const isCutShort = stoppedBy !== undefined || (seconds !== undefined && status === TIMED_OUT);
  if (command.length > 0 && status !== 0 && !isCutShort) {
    say(`${command[0]} ended with ${signal ?? `status ${status}`}. The recording is kept.`);
  }

  const folder = await keepSymbols(output, user);
  const reopen = ['perfloupe', asPath(output), ...(folder ? ['--symbols', folder] : [])];
  say('To open it, here or elsewhere:', `  ${shellLine(reopen)}`);
  const isEnded = stoppedBy !== undefined && stoppedBy !== 'SIGINT';
  if (isEnded || (!open && port === undefined)) return;
  if (user) become(user);
  await serve([output], {
    open,
    port,
    symbols: folder ? [folder] : [],
    search: options.pid?.toString(),
  });
}
