import * as v from 'valibot';
import { lockViewSchema } from './locks';
import { shortText, wholeNumber } from './parse';
import { stacksViewSchema } from './stacks';

const eventsViewSchema = v.object({
  name: v.optional(shortText(1000)),
  cpu: v.optional(wholeNumber(0, 2 ** 31 - 1)),
  text: v.optional(shortText(1000)),
  ofSelection: v.optional(v.boolean()),
});

/** Each tab's own view state, which a link holds under the tab's name. Every field is optional. */
export const tabViewsSchema = v.object({
  threads: v.object({}),
  stacks: stacksViewSchema,
  locks: lockViewSchema,
  tables: v.object({ id: v.optional(shortText(1000)) }),
  events: eventsViewSchema,
  notices: v.object({}),
});

export type TabViews = v.InferOutput<typeof tabViewsSchema>;
export type TabName = keyof TabViews;
