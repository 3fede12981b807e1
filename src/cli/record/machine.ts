/** Asks this machine's perf and kernel what they can record, and words the cure where they cannot. */
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { InputError } from '../../base/input-error';
import {
  isSystemWide,
  SCHED_SWITCH,
  shellLine,
  tracepointsOf,
  type Abilities,
  type Recording,
} from '../../base/record-presets';

const TRACEFS = '/sys/kernel/tracing';
const OLD_TRACEFS = '/sys/kernel/debug/tracing';
const PARANOID = '/proc/sys/kernel/perf_event_paranoid';

export const isRoot = () => process.geteuid?.() === 0;

const askPerf = (...words: string[]) =>
  spawnSync('perf', words, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });

function checkPerf(): void {
  if (process.platform !== 'linux') {
    throw new InputError('perf records only on Linux. --print gives the command to run there.');
  }
  const { error, status, stdout, stderr } = askPerf('--version');
  if (status === 0) return;
  // Ubuntu's and older Debian's perf is a script that looks for the running kernel's own.
  const problem = error
    ? 'There is no perf on the PATH.'
    : `perf does not run. It says: ${(stderr + stdout).trim().split('\n')[0]}`;
  throw new InputError(`${problem}
Install it with one of:
  sudo apt install linux-perf    # Debian
  sudo apt install linux-tools-${os.release()}    # Ubuntu
  sudo dnf install perf    # Fedora, RHEL
  sudo zypper install perf    # SUSE`);
}

/** By full paths, since sudo's PATH lacks a Node that was installed in a home folder. */
const asRoot = () => `Run it as root:\n  ${shellLine(['sudo', ...process.argv])}`;

/** Undefined if it can be listed. */
function refusalOf(folder: string): string | undefined {
  try {
    return void fs.readdirSync(folder);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code;
  }
}

function eventsFolder(): string {
  // perf reads this variable too.
  const { TRACEFS_PATH } = process.env;
  const mounts = TRACEFS_PATH ? [TRACEFS_PATH] : [TRACEFS, OLD_TRACEFS];
  const folders = mounts.map((mount) => path.join(mount, 'events'));
  const readable = folders.find((folder) => refusalOf(folder) === undefined);
  if (readable) return readable;
  if (!isRoot()) {
    throw new InputError(
      `This preset needs tracepoints, and you may not read ${mounts[0]}. ${asRoot()}
--preset cpu with a command or a --pid of your own needs no tracepoints.`,
    );
  }
  throw new InputError(`This preset needs tracepoints, and ${mounts[0]} has none. Mount tracefs:
  sudo mount -t tracefs nodev ${mounts[0]}
In a container, record on its host.`);
}

/** At perf_event_paranoid 2, recent kernels refuse stacks outright unless the kernel's part is left out. */
function takesOnlyUserStacks(): boolean {
  const trial = ['record', '-o', os.devNull, '--no-buildid', '-g', '-e', 'cpu-clock'];
  const works = (...options: string[]) => askPerf(...trial, ...options, '--', 'true').status === 0;
  return !works() && works('--user-callchains');
}

/** Refuses, with the cure, if the machine cannot be asked. */
export function abilitiesFor(recording: Recording): Abilities {
  checkPerf();
  const folder = tracepointsOf(recording.preset).length > 0 ? eventsFolder() : undefined;
  const hasTracepoint = (name: string) =>
    folder !== undefined && fs.existsSync(path.join(folder, ...name.split(':')));
  if (folder && !hasTracepoint(SCHED_SWITCH)) {
    throw new InputError(`${folder} shows no ${SCHED_SWITCH}. --preset cpu does without it.`);
  }
  // A dry run fails both for a perf and for a kernel from before 5.7.
  const hasCgroups =
    isSystemWide(recording) && askPerf('record', '--dry-run', '--all-cgroups').status === 0;
  const hasKernelStacks = isSystemWide(recording) || !takesOnlyUserStacks();
  return { hasTracepoint, hasCgroups, hasKernelStacks };
}

/** For a perf that recorded nothing. Asked only then, since perf may have capabilities of its own. */
export function rightsCure(recording: Recording): string | undefined {
  if (!fs.existsSync(PARANOID)) return 'This kernel was built without perf events.';
  if (isRoot()) return undefined;
  const level = Number(fs.readFileSync(PARANOID, 'utf8'));
  const needed = tracepointsOf(recording.preset).length > 0 ? -1 : isSystemWide(recording) ? 0 : 2;
  if (level <= needed) return `It may lack rights. ${asRoot()}`;
  return `kernel.perf_event_paranoid is ${level}, and this needs ${needed} or less. ${asRoot()}
Or allow it to every user, until the next boot:
  sudo sysctl kernel.perf_event_paranoid=${needed}`;
}
