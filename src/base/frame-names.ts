/** What a frame of a stack stands for. A `note` is no code: `[cut]`, or what a thread waited for. */
export type FrameKind = 'kernel' | 'library' | 'program' | 'generated' | 'thread' | 'note';

export interface FrameName {
  name: string;
  kind: FrameKind;
  /** The path of its binary, if known. */
  module: string;
  /** It stands for all the frames in its module that have no name. */
  isUnnamed: boolean;
}

const fileOf = ({ module }: FrameName) => module.slice(module.lastIndexOf('/') + 1);

/**
 * For comparing two recordings. Where one has no name at all in a file, the other's functions in it go
 * by that file too, or each would seem to be new.
 */
export function sharedNames(sides: readonly (readonly FrameName[])[]) {
  const unnamed = new Map<string, FrameName>();
  for (const frames of sides) {
    const named = new Set(frames.filter(({ isUnnamed }) => !isUnnamed).map(fileOf));
    for (const frame of frames)
      if (frame.module && !named.has(fileOf(frame))) unnamed.set(fileOf(frame), frame);
  }
  return (frame: FrameName) => unnamed.get(fileOf(frame)) ?? frame;
}

/** How a link names a function. */
export const frameKey = ({ name, module }: FrameName) => (module ? `${name}\t${module}` : name);
export const nameInKey = (key: string) => key.split('\t')[0];

/** Each kind's label, its hue in OKLCH, and a colour for programs that know no OKLCH. */
export const FRAME_KINDS: Record<FrameKind, { label: string; hue?: number; plainColour: string }> =
  {
    program: { label: 'Program', hue: 95, plainColour: '#e6d288' },
    library: { label: 'Library', hue: 240, plainColour: '#9cd3fb' },
    kernel: { label: 'Kernel', hue: 35, plainColour: '#fdb5a0' },
    generated: { label: 'Generated', hue: 160, plainColour: '#98e2b9' },
    thread: { label: 'Thread', plainColour: '#d0d3dc' },
    note: { label: 'No code', hue: 300, plainColour: '#d9c3fc' },
  };

/** Neighbours of one kind differ a little, by their names. */
export function frameColour({ name, kind, isUnnamed }: FrameName, isDark = false): string {
  const { hue } = FRAME_KINDS[kind];
  let hash = 0;
  for (let at = 0; at < name.length; at++) hash = (31 * hash + name.charCodeAt(at)) >>> 0;
  const lightness = (isDark ? 0.72 : 0.83) + 0.012 * (hash % 5);
  const chroma = hue === undefined ? 0.012 : isUnnamed ? 0.035 : 0.095;
  return `oklch(${lightness.toFixed(3)} ${chroma} ${(hue ?? 270) + 2 * ((hash >> 3) % 7) - 6})`;
}

/** Records stacks on the CPU and off it. */
export const RECORD_STACKS =
  'sudo perf record -a -g -e cpu-clock -e sched:sched_switch -e sched:sched_waking -- sleep 5';

/** `Parser<std::string>::next` as `Parser<…>::next`, for where there is no room. */
export function withoutTemplateArguments(name: string): string {
  let [short, depth] = ['', 0];
  for (const [part] of name.matchAll(/operator ?(?:<=>|<<?=?|>>?=?|->\*?)|->|[^]/g)) {
    if (part === '>' && depth > 0) depth--;
    if (depth === 0) short += part === '<' && short !== '' ? '<…' : part;
    if (part === '<' && short !== '<') depth++;
  }
  return depth === 0 ? short : name;
}
