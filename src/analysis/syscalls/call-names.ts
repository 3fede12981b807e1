/** raw_syscalls has only numbers, which differ by architecture. */
import { rollup } from 'd3';
import { RAW_CALL_ENTER } from '../../trace/events/syscalls';
import type { Trace } from '../../trace/trace';
import type { Thread } from '../sched/threads';
import NAMES from './syscall-names.json';

type Architecture = keyof typeof NAMES;

/** As uname, a kernel's release or its entry functions name each. */
const SIGNS: [Architecture, RegExp][] = [
  ['x86-64', /x86_64|amd64|^__x64_sys_|^entry_SYSCALL_64|^asm_sysvec_apic/],
  ['arm64', /aarch64|arm64|^armv8l$/],
  ['s390x', /s390x/],
  ['i386', /^i[3-6]86$|[-.]i?686\b/],
  ['arm', /^armv[4-7]|^arm$|-armmp|\.armv7/],
];
const NARROW: Partial<Record<Architecture, Architecture>> = { 'x86-64': 'i386', arm64: 'arm' };
const X86_EVENT = /^(local_timer_entry|page_fault_user|call_function_single_entry)$/;
const MAX_FRAMES_TRIED = 10_000;

const signed = (text: string) => SIGNS.find(([, sign]) => sign.test(text))?.[0];

function hasWideArguments({ events, types }: Trace): boolean {
  for (let row = 0; row < events.count; row++)
    if (types[events.type[row]].kind === RAW_CALL_ENTER && RAW_CALL_ENTER.first.of(events, row) > 0)
      return true;
  return false;
}

/** Undefined where nothing in the file tells. */
export function architectureOf(trace: Trace): Architecture | undefined {
  const { facts, stacks, strings, types } = trace;
  if (facts.arch) return signed(facts.arch);
  const { symbol, count } = stacks.frames;
  const frames = Array.from(symbol.subarray(0, Math.min(count, MAX_FRAMES_TRIED)), (id) =>
    strings.get(id),
  );
  const texts = [
    facts.kernel ?? '',
    ...frames.filter((name) => /^(__\w+_sys|entry|asm)_/.test(name)),
  ];
  const isX86 = types.some(({ name }) => X86_EVENT.test(name));
  return (
    texts.map(signed).find(Boolean) ?? (isX86 && hasWideArguments(trace) ? 'x86-64' : undefined)
  );
}

/** A 32-bit process on a 64-bit kernel has other numbers. Only its mappings, all below 4 GiB, give it away. */
export function narrowProcesses({ stacks, excerpt }: Trace): Map<number, boolean> {
  if (excerpt) return new Map(excerpt.narrowPids.map((pid) => [pid, true]));
  return rollup(
    stacks.mappings.filter(({ space }) => space > 0),
    (own) =>
      own.every(({ end }) => end > 0 && end <= 2 ** 32) &&
      own.some(({ path }) => path === '[vdso]' || path === '[vectors]'),
    ({ space }) => space,
  );
}

/** A call with no known name is `call 202`. */
export function callNamer(trace: Trace): (thread: Thread | undefined, number: number) => string {
  const arch = architectureOf(trace);
  const [own, narrow] = [arch, arch && (NARROW[arch] ?? arch)].map((each) =>
    each ? NAMES[each].split(' ') : [],
  );
  const isNarrow = narrowProcesses(trace);
  return (thread, number) =>
    (thread && isNarrow.get(thread.pid) ? narrow : own)[number] || `call ${number}`;
}
