import * as v from 'valibot';
import { shortText } from './parse';
import { range, source } from './trace-parts';

/** The settings of the Compare tab. The trace whose view holds them is one side, and they name the other. */
export const compareViewSchema = v.object({
  /** Without it, the other side is a range of the same trace. */
  source: v.optional(source),
  range: v.optional(range),
  isOtherAfter: v.optional(v.boolean()),
  view: v.optional(v.picklist(['changes', 'latency', 'flame', 'spans', 'locks', 'threads'])),
  weight: v.optional(shortText(1000)),
  zoom: v.optional(v.pipe(v.array(shortText(10_000)), v.maxLength(40_000))),
});
export type CompareView = v.InferOutput<typeof compareViewSchema>;
