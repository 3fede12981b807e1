import * as v from 'valibot';
import type { GivenFile } from '../symbols/given-files';
import { contentsOf, matchGiven, mayBeKernel } from '../symbols/match-given';
import type { SymbolFile } from '../symbols/symbol-list';
import { KERNEL_FILE } from '../trace/stacks';
import { findSymbols } from './find-symbols';

const text = v.optional(v.string());
const wantedSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    path: v.string(),
    buildId: text,
    inode: v.optional(v.number()),
    mapped: v.optional(v.object({ offset: v.number(), size: v.number() })),
    host: text,
    kernel: text,
    unwinds: v.boolean(),
  }),
);

/** Answers the page with names and unwind rules, and never with a file's own bytes. Undefined for a question that is malformed. */
export function servedSymbols(
  question: string | null,
  given: readonly GivenFile[],
): SymbolFile[] | undefined {
  const { success, output: wanted } = v.safeParse(wantedSchema, question);
  if (!success) return undefined;
  const match =
    wanted.path === KERNEL_FILE
      ? { files: given.filter((file) => mayBeKernel(file, wanted.buildId)) }
      : matchGiven(given, wanted);
  return [...contentsOf(match, wanted), ...findSymbols(wanted)];
}
