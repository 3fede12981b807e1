import * as v from 'valibot';
import { shortText } from './parse';

const name = shortText(10_000);
const pairSchema = v.object({ begin: name, end: name, key: v.optional(name) });
export type EventPair = v.InferOutput<typeof pairSchema>;

/** The settings of the Requests tab. */
export const requestsViewSchema = v.object({
  source: v.optional(v.picklist(['markers', 'calls', 'pair'])),
  /** The events that the user has picked. Their spans are drawn on the timeline too. */
  pair: v.optional(pairSchema),
  /** The name whose spans are shown. */
  name: v.optional(name),
});
export type RequestsView = v.InferOutput<typeof requestsViewSchema>;
