import * as v from 'valibot';
import { CAUSE_KEYS } from '../base/causes';
import { shortText } from './parse';

/** A function's name, and after a tab its file. */
const frame = shortText(10_000);
/** The frames from the root down. */
const path = v.pipe(v.array(frame), v.maxLength(40_000));
const flag = v.optional(v.boolean());

/** The settings of the Stacks tab. */
export const stacksViewSchema = v.object({
  /** `cpu`, `off-cpu`, `wall`, `locks`, or `event:NAME`. */
  weight: v.optional(shortText(1000)),
  view: v.optional(v.picklist(['flame', 'tree', 'functions', 'files'])),
  /** Only the time that has this cause. */
  cause: v.optional(v.picklist(CAUSE_KEYS)),
  isInverted: flag,
  hidesKernel: flag,
  foldsRecursion: flag,
  mergesThreads: flag,
  showsWakers: flag,
  showsIdle: flag,
  search: v.optional(shortText(1000)),
  focus: v.optional(frame),
  zoom: v.optional(path),
  selected: v.optional(path),
  /** The rows of the tree that the user has opened or closed. */
  toggled: v.optional(v.pipe(v.array(path), v.maxLength(1000))),
});
export type StacksView = v.InferOutput<typeof stacksViewSchema>;
