import { EXCERPT_TAG } from '../../base/excerpt-page';

export const MAGIC = '\x89perfloupe\r\n\x1a\0\0\0';
/** In the HTML form, the excerpt comes before the app. */
const TAG_WITHIN_BYTES = 8192;

const textOf = (bytes: Uint8Array) => String.fromCharCode(...bytes);

/** Where the excerpt's base64 starts in a page, or -1. */
export function startInPage(head: Uint8Array): number {
  const text = textOf(head.subarray(0, TAG_WITHIN_BYTES));
  const at = /^.{0,3}\s*<!doctype html>/i.test(text) ? text.indexOf(EXCERPT_TAG) : -1;
  return at < 0 ? at : at + EXCERPT_TAG.length;
}

/** A file that was sent as text is claimed too, so that the reader can say what happened to it. */
export const probe = (head: Uint8Array) =>
  /^[^ -~]{1,3}perfloupe\r*\n/.test(textOf(head.subarray(0, 20))) || startInPage(head) >= 0;
