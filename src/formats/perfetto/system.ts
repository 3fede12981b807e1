import type { TraceSink } from '../../trace/sink';
import { UNKNOWN_TID } from '../../trace/trace';
import { fieldsOf, type Wire } from './wire';

const ProcessTree = { process: 1, thread: 2 } as const;
const Process = { pid: 1, cmdline: 3 } as const;
const Thread = { tid: 1, name: 2, tgid: 3 } as const;
const SystemInfo = { utsname: 1, androidFingerprint: 2 } as const;
const Utsname = { release: 3, machine: 4 } as const;

function readProcess(process: Wire, sink: TraceSink): void {
  let pid = 0;
  let command: string | undefined;
  while (process.next()) {
    if (process.field === Process.pid) pid = process.low;
    if (process.field === Process.cmdline) command ??= process.text;
  }
  // A kernel thread's name may hold a slash too.
  const name = command?.startsWith('/') ? command.slice(command.lastIndexOf('/') + 1) : command;
  if (pid > 0) sink.describeTask(pid, pid, sink.strings.intern(name ?? ''), NaN);
}

function readThread(thread: Wire, sink: TraceSink): void {
  let tid = 0;
  let pid = UNKNOWN_TID;
  let name = '';
  while (thread.next()) {
    if (thread.field === Thread.tid) tid = thread.low;
    if (thread.field === Thread.tgid) pid = thread.low;
    if (thread.field === Thread.name) name = thread.text;
  }
  if (tid > 0) sink.describeTask(tid, pid, sink.strings.intern(name), NaN);
}

export function readProcessTree(tree: Wire, sink: TraceSink): void {
  while (tree.next()) {
    if (tree.field === ProcessTree.process) readProcess(tree.message(), sink);
    if (tree.field === ProcessTree.thread) readThread(tree.message(), sink);
  }
}

export function readSystemInfo(info: Wire, sink: TraceSink): void {
  while (info.next()) {
    if (info.field === SystemInfo.androidFingerprint) sink.facts.isAndroid = true;
    if (info.field !== SystemInfo.utsname) continue;
    const utsname = fieldsOf(info.content);
    sink.facts.kernel ??= utsname.get(Utsname.release)?.text;
    sink.facts.arch ??= utsname.get(Utsname.machine)?.text;
  }
}
