import { clipped } from '../../../base/clipped';
import { InputError } from '../../../base/input-error';

/** Offsets in what the user typed. */
export interface Span {
  start: number;
  end: number;
}

/** Text that has been cleaned or unquoted, with the place where each character was typed. */
export interface Located {
  text: string;
  at: number[];
}

export function locate(text: string): Located {
  return { text, at: Array.from({ length: text.length }, (_, index) => index) };
}

export function slice({ text, at }: Located, start: number, end?: number): Located {
  return { text: text.slice(start, end), at: at.slice(start, end) };
}

export function concat(parts: readonly Located[]): Located {
  return { text: parts.map(({ text }) => text).join(''), at: parts.flatMap(({ at }) => at) };
}

/** Each match of a global pattern becomes `by`. */
export function replace(source: Located, pattern: RegExp, by: string): Located {
  const parts: Located[] = [];
  let done = 0;
  for (const { index, 0: match } of source.text.matchAll(pattern)) {
    parts.push(slice(source, done, index), {
      text: by,
      at: Array.from(by, () => source.at[index]),
    });
    done = index + match.length;
  }
  return done === 0 ? source : concat([...parts, slice(source, done)]);
}

/** Past the end, it is the last character. */
export function spanOf({ at }: Located, start = 0, end = at.length): Span {
  const offset = (index: number) => at[Math.min(index, at.length - 1)] ?? 0;
  return { start: offset(start), end: offset(Math.max(start, end - 1)) + 1 };
}

/** A refusal that can be marked in place. */
export class SpanError extends InputError {
  constructor(
    message: string,
    readonly span: Span,
    /** Each could replace the text of the span. */
    readonly suggestions: string[] = [],
  ) {
    super(suggestions.length > 0 ? `${message} Did you mean ${suggestions[0]}?` : message);
  }
}

/** The user's text inside a message. */
export function quoted(text: string): string {
  return JSON.stringify(clipped(text, 80));
}
