import { functionWeights } from '../../analysis/samples/function-weights';
import { SAVE_KALLSYMS } from '../../symbols/names';
import { wantedFileOf } from '../../symbols/binaries';
import { KERNEL_FILE } from '../../trace/stacks';
import type { StackView } from './stack-view';

const COLLECT_BINARIES = 'perf archive perf.data';

/** The files that have frames with no name, heaviest first, and the commands that collect them on the recording's machine. */
export function unnamedFiles({ analysis, profile, weights, functions, whole }: StackView) {
  const { trace } = analysis.schedule;
  const isPerfData = trace.format === 'perf.data';
  const files = functionWeights(profile.paths, weights, functions)
    .filter(({ isUnnamed, module }) => isUnnamed && module !== '')
    .sort((a, b) => b.total - a.total)
    .map(({ module, kind, total }) => {
      const mapping = trace.stacks.mappings.find(
        (each) => wantedFileOf(trace, each).path === module,
      );
      const isThere =
        mapping && kind !== 'kernel' && analysis.names.binaries.of(mapping) !== undefined;
      const cure =
        kind === 'kernel'
          ? SAVE_KALLSYMS
          : kind === 'generated'
            ? `cp ${module} .`
            : isPerfData && !isThere
              ? COLLECT_BINARIES
              : undefined;
      return {
        path: module === KERNEL_FILE ? 'The kernel' : module,
        share: total / whole,
        buildId: mapping && wantedFileOf(trace, mapping).buildId,
        /** A file fits, but has no symbol there: it is stripped, and its debug file is missing. */
        isStripped: isThere === true,
        // A path comes from the recording, so only one of our own making goes into a command.
        cure: kind !== 'generated' || /^\/tmp\/perf-\d+\.map$/.test(module) ? cure : undefined,
      };
    });
  return {
    files,
    canBeNamed: isPerfData,
    commands: [...new Set(files.flatMap(({ cure }) => cure ?? []))],
  };
}
