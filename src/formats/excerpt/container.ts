/** An excerpt's bytes: a header, then JSON and columns of numbers in one zlib stream. docs/excerpts.md has the layout. */
import { fromBase64, toBase64 } from '@exodus/bytes/base64.js';
import { deflate } from 'pako';
import { EXCERPT_TAG } from '../../base/excerpt-page';
import { joined } from '../../base/bytes';
import { InputError } from '../../base/input-error';
import { formatBytes } from '../../base/units';
import type { ByteSource } from '../../trace/byte-source';
import { inflateStream } from '../compression/deflate';
import { hasMagic, viewOf } from '../magic';
import { MAGIC, startInPage } from './probe';

export const EXCERPT_VERSION = 1;
const HEADER_BYTES = MAGIC.length + 8;
const MAX_BODY_BYTES = 128 << 20;
const MAX_JSON_BYTES = 32 << 20;
/** Base64 takes a third more, and the app some megabytes. */
const MAX_FILE_BYTES = 192 << 20;
/** Differences of such numbers are still exact when doubled. */
const MAX_VARINT = 2 ** 50;

export class DamagedExcerpt extends Error {}

export function check(holds: boolean, what: string): asserts holds {
  if (!holds) throw new DamagedExcerpt(what);
}

const zigzag = (number: number) => (number < 0 ? -2 * number - 1 : 2 * number);

function varints(values: Float64Array, isDelta: boolean): Uint8Array {
  const bytes = new Uint8Array(8 * values.length);
  let at = 0;
  for (let index = 0; index < values.length; index++) {
    let rest = zigzag(values[index] - (isDelta && index > 0 ? values[index - 1] : 0));
    for (; rest >= 128; rest = Math.floor(rest / 128)) bytes[at++] = 128 + (rest % 128);
    bytes[at++] = rest;
  }
  return bytes.slice(0, at);
}

function encodeColumn(values: Float64Array): [coding: string, bytes: Uint8Array] {
  if (!values.every((value) => Number.isInteger(value) && Math.abs(value) <= MAX_VARINT)) {
    const bytes = new Uint8Array(8 * values.length);
    const view = viewOf(bytes);
    values.forEach((value, index) => view.setFloat64(8 * index, value, true));
    return ['float', bytes];
  }
  const delta = varints(values, true);
  const isRising = values.every((value, index) => index === 0 || value >= values[index - 1]);
  if (isRising) return ['delta', delta];
  // A few values that repeat deflate better than their differences do.
  const plain = varints(values, false);
  const packed = (bytes: Uint8Array) => deflate(bytes.subarray(0, 1 << 16), { level: 1 }).length;
  const isDelta =
    values.length > 256 &&
    (packed(delta) * delta.length) / Math.min(delta.length, 1 << 16) <
      (packed(plain) * plain.length) / Math.min(plain.length, 1 << 16);
  return isDelta ? ['delta', delta] : ['varint', plain];
}

function word(number: number): Uint8Array {
  const bytes = new Uint8Array(4);
  viewOf(bytes).setUint32(0, number, true);
  return bytes;
}

/** Each Float64Array in `contents` becomes a column. */
export function encodeBody(contents: unknown): Uint8Array {
  const columns: Uint8Array[] = [];
  const text = JSON.stringify(contents, (_, value: unknown) => {
    if (!(value instanceof Float64Array)) return value;
    const [coding, bytes] = encodeColumn(value);
    columns.push(bytes);
    return { $column: coding, count: value.length };
  });
  const json = new TextEncoder().encode(text);
  const body = joined([word(json.length), json, ...columns]);
  if (json.length > MAX_JSON_BYTES || body.length > MAX_BODY_BYTES)
    throw new InputError('That is too much for an excerpt. Choose a shorter range.');
  return body;
}

export function decodeBody(body: Uint8Array): unknown {
  check(body.length >= 4, 'it has no contents');
  const view = viewOf(body);
  let at = 4 + view.getUint32(0, true);
  check(at <= Math.min(body.length, 4 + MAX_JSON_BYTES), 'its table of contents is too long');
  const text = new TextDecoder().decode(body.subarray(4, at));
  const readVarint = () => {
    let number = 0;
    for (let scale = 1; ; scale *= 128) {
      check(at < body.length && scale < 2 ** 53, 'a number has no end');
      const byte = body[at++];
      number += (byte & 127) * scale;
      if (byte < 128) return number % 2 === 1 ? -(number + 1) / 2 : number / 2;
    }
  };
  const revive = (_: string, value: unknown) => {
    if (typeof value !== 'object' || value === null || !('$column' in value)) return value;
    const { $column: coding, count } = value as { $column: unknown; count: number };
    const least = coding === 'float' ? 8 * count : count;
    check(Number.isInteger(count) && count >= 0 && at + least <= body.length, 'a column is cut');
    check(coding === 'float' || coding === 'varint' || coding === 'delta', 'a coding is unknown');
    const values = new Float64Array(count);
    for (let index = 0; index < count; index++) {
      if (coding === 'float') values[index] = view.getFloat64((at += 8) - 8, true);
      else values[index] = readVarint() + (coding === 'delta' && index > 0 ? values[index - 1] : 0);
    }
    return values;
  };
  try {
    return JSON.parse(text, revive);
  } catch (error) {
    // JSON that is nested too deeply overflows the stack.
    throw error instanceof DamagedExcerpt ? error : new DamagedExcerpt('its JSON does not parse');
  }
}

export const packBody = (body: Uint8Array) =>
  joined([
    Uint8Array.from(MAGIC, (character) => character.charCodeAt(0)),
    word(EXCERPT_VERSION),
    word(body.length),
    deflate(body),
  ]);

function outOfPage(bytes: Uint8Array): Uint8Array {
  const start = startInPage(bytes);
  if (start < 0) return bytes;
  const end = bytes.indexOf('<'.charCodeAt(0), start);
  check(end >= 0, 'it is cut short');
  try {
    return fromBase64(new TextDecoder().decode(bytes.subarray(start, end)).replace(/\s/g, ''));
  } catch {
    throw new DamagedExcerpt('the data in the page was changed');
  }
}

/** From either form. */
export function unpackBody(source: ByteSource, name: string): Uint8Array {
  check(source.size <= MAX_FILE_BYTES, `it has more than ${formatBytes(MAX_FILE_BYTES)}`);
  const bytes = outOfPage(source.read(0, source.size));
  check(hasMagic(bytes, MAGIC), 'it was sent or saved as text');
  check(bytes.length > HEADER_BYTES, 'it is cut short');
  const [version, size] = [0, 4].map((at) => viewOf(bytes).getUint32(MAGIC.length + at, true));
  if (version > EXCERPT_VERSION)
    throw new InputError(
      `${name} is an excerpt of version ${version}, and this perfloupe reads up to version ${EXCERPT_VERSION}. Open it with a newer one.`,
    );
  check(version > 0, 'it has no version');
  check(size <= MAX_BODY_BYTES, `it unpacks to more than ${formatBytes(MAX_BODY_BYTES)}`);
  const body = new Uint8Array(size);
  let at = 0;
  const { state } = inflateStream('zlib', [bytes.subarray(HEADER_BYTES)], (piece) => {
    check(at + piece.length <= size, 'it unpacks to more than it says');
    body.set(piece, at);
    at += piece.length;
  });
  check(state !== 'cut', 'it is cut short');
  check(state === 'whole' && at === size, 'its checksum is wrong');
  return body;
}

/** Nothing of the excerpt is in the page as text, so no note or name can become markup. */
export function pageOf(viewer: string, excerpt: Uint8Array<ArrayBuffer>): string {
  const at = viewer.indexOf('<title>');
  if (at < 0 || /<script[^>]* src=/.test(viewer.slice(0, at + 1000)) || viewer.length < 1 << 16)
    throw new InputError(
      'This copy of perfloupe lacks the page that an excerpt is put in. Build it with npm run build, or save a .perfloupe file.',
    );
  return `${viewer.slice(0, at)}${EXCERPT_TAG}${toBase64(excerpt)}</script>${viewer.slice(at)}`;
}
