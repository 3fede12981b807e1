import { spans } from '../../analysis/spans/feature';
import type { TimeRange } from '../../base/tracks';
import { pageOf } from '../../formats/excerpt/container';
import { hasAnyStack } from '../../trace/stacks';
import { boundedRange, cutExcerpt, refusalOf, type ExcerptChoice } from '../excerpt/cut';
import { rowsIn, threadsAliveIn, waitsIn } from '../excerpt/selection';
import { currentAnalysis } from '../open-analysis';

/** What an excerpt of the range would hold. */
export function inventory(wanted: TimeRange) {
  const analysis = currentAnalysis();
  const { schedule } = analysis;
  const range = boundedRange(schedule.trace, wanted);
  return {
    refusal: refusalOf(schedule.trace, range),
    events: rowsIn(schedule.trace, range).length,
    threads: threadsAliveIn(schedule, range).length,
    waits: waitsIn(analysis, range).length,
    spans: analysis.resultOf(spans)?.spans.within({ range }).length ?? 0,
    hasStacks: hasAnyStack(schedule.trace.stacks),
  };
}

/** With `viewer`, the single-file app, it gives the HTML form. */
export function save(choice: ExcerptChoice, viewer?: string): Blob {
  const bytes = cutExcerpt(currentAnalysis(), choice);
  return viewer === undefined
    ? new Blob([bytes], { type: 'application/octet-stream' })
    : new Blob([pageOf(viewer, bytes)], { type: 'text/html' });
}
