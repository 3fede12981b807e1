/** Whether a kallsyms or vmlinux is that of the recording's kernel. Another's would give false names. */
import { SWITCH } from '../trace/events/sched';
import { listAt } from '../trace/list-table';
import { addressOfHalves, KERNEL_FILE, KERNEL_SPACE, recordedStackOf } from '../trace/stacks';
import type { Trace } from '../trace/trace';
import type { KernelNames } from './kernel-names';
import { isSameBuild } from './wanted';

const STACKS_TRIED = 400;
/** With fewer stacks, a few that were cut short could fail the right file. */
const LEAST_STACKS = 8;
/** The functions through which any architecture enters the kernel, or starts a kernel thread. */
const ENTRY =
  /entry|sys_?call|system_call|^asm_|^exc_|sysvec|interrupt|irq|fault|abort|ret_(from|to|fast)|kthread|startup|start_(kernel|secondary)|idle|^el[01]|svc|pgm_check|_int_handler|_init$|^sys_/i;

export const kernelMappingOf = ({ stacks }: Trace) =>
  stacks.mappings.find(({ path }) => path === KERNEL_FILE);

export const kernelBuildId = (trace: Trace) =>
  kernelMappingOf(trace)?.buildId ?? trace.stacks.buildIds.get(KERNEL_FILE);

/** The names that the file would give to the kernel's part of some stacks, innermost first. */
function namedStacks(
  { stacks: { frames, lists } }: Trace,
  kernel: KernelNames,
  ids: Iterable<number>,
) {
  return Array.from(ids, (id) =>
    Array.from(listAt(lists, id))
      .filter((frame) => frames.space[frame] === KERNEL_SPACE && frames.symbol[frame] === 0)
      .map(
        (frame) =>
          kernel.symbolAt(
            addressOfHalves(frames.high[frame], frames.low[frame]) - frames.isReturn[frame],
          )?.name ?? '',
      ),
  ).filter((names) => names.length > 0);
}

function switchStacks({ stacks, events, types }: Trace): Set<number> {
  const ids = new Set<number>();
  for (
    let row = 0;
    row < Math.min(stacks.ofRow.length, events.count) && ids.size < STACKS_TRIED;
    row++
  )
    if (types[events.type[row]].kind === SWITCH) ids.add(recordedStackOf(stacks, row));
  return ids;
}

function stackMisfit(trace: Trace, kernel: KernelNames): string | undefined {
  const switches = namedStacks(trace, kernel, switchStacks(trace));
  if (
    switches.length > 0 &&
    !switches.some((names) => names.slice(0, 4).some((name) => /schedule|sched_switch/.test(name)))
  )
    return 'by its names, no switch would come from schedule()';
  const { count } = trace.stacks.lists;
  const step = Math.ceil(count / STACKS_TRIED);
  const some = namedStacks(
    trace,
    kernel,
    Array.from({ length: Math.floor(count / step) }, (_, at) => at * step),
  );
  const inPadding = some.filter((names) =>
    names.slice(1).some((name) => name.startsWith('__pfx_')),
  );
  if (inPadding.length > 2 && inPadding.length > some.length / 50)
    return 'by its names, calls would return into the padding between functions';
  const deep = some.filter((names) => names.length >= 3);
  const entering = deep.filter((names) => names.slice(-2).every((name) => ENTRY.test(name)));
  if (deep.length >= LEAST_STACKS && entering.length < deep.length / 5)
    return "by its names, the stacks would not begin at the kernel's entry points";
  return undefined;
}

/** Why the file cannot be used, to follow its name. Undefined if nothing speaks against it. */
export function kernelMisfit(trace: Trace, kernel: KernelNames): string | undefined {
  const { symbols, buildId, marks } = kernel.file;
  if (symbols.starts.length === 0)
    return 'has only zeros for addresses: kernel.kptr_restrict hid them. Save it as root';
  const recordedId = kernelBuildId(trace);
  if (isSameBuild(buildId, recordedId) && trace.facts.kernelAnchor) return undefined;
  const another = (evidence: string) =>
    `is from another kernel or boot than the recording: ${evidence}`;
  if (buildId && recordedId && !isSameBuild(buildId, recordedId))
    return another('their build ids differ');
  const mapping = kernelMappingOf(trace);
  const ends = [marks._etext, marks._edata].flatMap((end) =>
    end === undefined ? [] : end - kernel.shift,
  );
  // An old perf gave the kernel's mapping no true end.
  const hasTrueEnd = mapping && trace.facts.kernelAnchor && mapping.end - mapping.start < 2 ** 28;
  if (hasTrueEnd && ends.length > 0 && !ends.some((end) => Math.abs(end - mapping.end) <= 4096))
    return another('its code has another size');
  const evidence = stackMisfit(trace, kernel);
  return evidence && another(evidence);
}
