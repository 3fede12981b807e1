/** What a trace's view and its tabs both store. */
import * as v from 'valibot';
import { wholeNumber } from './parse';

/** A text trace up to this many bytes travels inside its link. */
export const MAX_LINKED_TEXT = 64 << 10;

const shortText = v.pipe(v.string(), v.maxLength(1000));
/** Nanoseconds since the trace's first event. */
export const time = v.pipe(v.number(), v.finite());
export const range = v.pipe(
  v.object({ fromNs: time, toNs: time }),
  v.check(({ fromNs, toNs }) => fromNs < toNs, 'must end after it begins'),
);

export const source = v.variant('type', [
  v.object({ type: v.literal('sample'), name: shortText }),
  v.object({
    type: v.literal('text'),
    name: shortText,
    text: v.pipe(v.string(), v.maxLength(MAX_LINKED_TEXT)),
  }),
  v.object({
    type: v.literal('file'),
    name: shortText,
    size: wholeNumber(0, Number.MAX_SAFE_INTEGER),
    /** Of its first bytes, and of all its length. */
    fingerprint: shortText,
    hash: v.optional(shortText),
  }),
]);
