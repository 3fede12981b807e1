import { InputError } from '../base/input-error';
import { formatCount } from '../base/units';

export type StringId = number;

/** Strings live on the JavaScript heap, and a browser ends a tab that fills it. */
const MAX_CHARACTERS = 1 << 29;
const MAX_STRINGS = 8_000_000;
const CACHE_SLOTS = 1 << 16;
/** A task's name and its NUL. Longer strings seldom repeat, so they skip the cache. */
const CACHED_BYTES = 16;
const utf8 = new TextDecoder();

/** Each distinct string, stored once. Id 0 is the empty string. */
export class StringTable {
  private readonly strings = [''];
  private readonly ids = new Map([['', 0]]);
  private characters = 0;
  // A direct-mapped cache from bytes to id, so that a name met before is never decoded again.
  private readonly cachedIds = new Int32Array(CACHE_SLOTS);
  private readonly cachedLengths = new Uint8Array(CACHE_SLOTS);
  private readonly cachedBytes = new Uint8Array(CACHE_SLOTS * CACHED_BYTES);

  get(id: StringId): string {
    return this.strings[id];
  }

  /** Those from this id on. */
  from(id: StringId): string[] {
    return this.strings.slice(id);
  }

  some(test: (text: string) => boolean): boolean {
    return this.strings.some(test);
  }

  intern(text: string): StringId {
    let id = this.ids.get(text);
    if (id === undefined) {
      this.characters += text.length;
      if (this.strings.length > MAX_STRINGS || this.characters > MAX_CHARACTERS) {
        throw new InputError(
          `The names and markers in this trace come to more than ${formatCount(MAX_STRINGS)} different texts or ${formatCount(MAX_CHARACTERS)} characters. Record fewer markers.`,
        );
      }
      id = this.strings.push(text) - 1;
      this.ids.set(text, id);
    }
    return id;
  }

  /** The UTF-8 text from `start` up to `end` or the first NUL. */
  internBytes(bytes: Uint8Array, start: number, end: number): StringId {
    let hash = 0;
    let stop = start;
    for (; stop < end && bytes[stop] !== 0; stop++) hash = (Math.imul(hash, 31) + bytes[stop]) | 0;
    const length = stop - start;
    if (length > CACHED_BYTES) return this.intern(utf8.decode(bytes.subarray(start, stop)));

    const slot = Math.imul(hash, 0x9e3779b1) >>> 16;
    const { cachedBytes } = this;
    const at = slot * CACHED_BYTES;
    if (this.cachedLengths[slot] === length) {
      let same = 0;
      while (same < length && cachedBytes[at + same] === bytes[start + same]) same++;
      if (same === length) return this.cachedIds[slot];
    }
    const text = bytes.subarray(start, stop);
    cachedBytes.set(text, at);
    this.cachedLengths[slot] = length;
    return (this.cachedIds[slot] = this.intern(utf8.decode(text)));
  }
}
