import * as v from 'valibot';
import { MAX_SQL_LENGTH } from '../base/sql-limits';
import { CAUSE_KEYS } from '../base/causes';
import { GROUPINGS } from '../base/groupings';
import { compareViewSchema } from './compare';
import { lockViewSchema } from './locks';
import { shortText, wholeNumber } from './parse';
import { requestsViewSchema } from './requests';
import { stacksViewSchema } from './stacks';

const eventsViewSchema = v.object({
  name: v.optional(shortText(1000)),
  cpu: v.optional(wholeNumber(0, 2 ** 31 - 1)),
  text: v.optional(shortText(1000)),
  ofSelection: v.optional(v.boolean()),
});

const groupBy = v.optional(v.picklist(GROUPINGS));
const cause = v.picklist(CAUSE_KEYS);

const timeViewSchema = v.object({
  groupBy,
  hiddenCauses: v.optional(v.pipe(v.array(cause), v.maxLength(CAUSE_KEYS.length))),
  /** The key of the group that is open, its cause, and the label of that cause's detail. */
  group: v.optional(shortText(5000)),
  cause: v.optional(cause),
  detail: v.optional(shortText(10_000)),
});

/** Each tab's own view state, which a link holds under the tab's name. Every field is optional. */
export const tabViewsSchema = v.object({
  time: timeViewSchema,
  threads: v.object({ groupBy }),
  requests: requestsViewSchema,
  stacks: stacksViewSchema,
  locks: lockViewSchema,
  latency: v.object({ id: v.optional(shortText(1000)), name: v.optional(shortText(10_000)) }),
  compare: compareViewSchema,
  tables: v.object({ id: v.optional(shortText(1000)) }),
  events: eventsViewSchema,
  query: v.object({ sql: v.optional(shortText(MAX_SQL_LENGTH)) }),
  notices: v.object({}),
});

export type TabViews = v.InferOutput<typeof tabViewsSchema>;
export type TabName = keyof TabViews;
