import type { Mapping } from '../trace/stacks';
import type { SymbolFile } from './symbol-list';

/** A file that a recording's frames lie in. All of it comes from the recording, so none of it can be trusted. */
export interface WantedFile {
  /** As recorded; `[kernel.kallsyms]` for the kernel, and `/tmp/perf-PID.map` for generated code. */
  path: string;
  buildId?: string;
  inode?: number;
  /** The part of it that was mapped. */
  mapped?: { offset: number; size: number };
  /** Of the recording's machine. */
  host?: string;
  kernel?: string;
  /** Its unwind rules are needed too. */
  unwinds: boolean;
}

/** Looks on the computer for files that fit: the binary, and its debug file. */
export type SymbolFinder = (wanted: WantedFile) => SymbolFile[] | Promise<SymbolFile[]>;

/** perf pads a short id with zeros, and cuts a long one, to 20 bytes. */
export function isSameBuild(one: string | undefined, other: string | undefined): boolean {
  const padded = (id: string) => id.padEnd(40, '0').slice(0, 40);
  return one !== undefined && other !== undefined && padded(one) === padded(other);
}

/** Memory with no file behind it, where a runtime puts the code that it generates. */
export const isAnonymous = (path: string) =>
  /^(\/\/anon|\/dev\/zero|\/anon_hugepage|\/memfd:|\/SYSV|\[(anon|heap|stack|JIT))|\/perf-\d+\.map$|^$/.test(
    path,
  );

export const jitMapPath = ({ space }: Mapping) => `/tmp/perf-${space}.map`;
