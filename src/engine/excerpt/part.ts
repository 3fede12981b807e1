import { analyse } from '../../analysis/analyse';
import { InputError } from '../../base/input-error';
import { traceOf } from '../../formats/excerpt/read';
import type { LoadFilter } from '../../trace/load-filter';
import type { Trace } from '../../trace/trace';
import { contentsOf, rangeOfSeconds } from './cut';

/** A part of an excerpt is cut from it, since its events alone would not give its states. */
export function partOfExcerpt(trace: Trace, filter: LoadFilter): Trace {
  if (filter.schedulerOnly)
    throw new InputError('An excerpt opens with all its events. Leave out --scheduler-only.');
  const range = rangeOfSeconds(trace, filter.fromSeconds, filter.toSeconds);
  return traceOf(contentsOf(analyse(trace), { range, note: trace.excerpt?.note }));
}
