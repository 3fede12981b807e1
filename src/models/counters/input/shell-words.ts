import { split } from 'shlex';
import { type Located, locate, replace, slice, SpanError, spanOf } from './located';

/** Undoes what mail, web pages and Windows do to a command. */
export function cleanPaste(text: string): Located {
  const repairs: [RegExp, string][] = [
    [/\r\n?/g, '\n'],
    [/[\u200b\u00ad\ufeff]|^[ \t]*```.*$/gm, ''],
    [/[\u00a0\u2007\u202f]/g, ' '],
    [/(?<!\\[ \t]{0,9}\n(?=[ \t]*>>? ?[\w$/~.-]+[ \t]*(?:2>|$)))^[ \t]*>[> \t]*/gm, ' '],
    [/[‘’]/g, "'"],
    [/[“”]/g, '"'],
    [/(?<=^|\s)[–—](?=[a-z]{2,}[\s=-])(?!d+\s)/gim, '--'],
    [/[–—−‑]/g, '-'],
    [/\\[ \t]*(\n+|$)/g, ''],
    [/(?<=[ \t])[ \t]+/g, ''],
  ];
  return repairs.reduce((cleaned, [pattern, by]) => replace(cleaned, pattern, by), locate(text));
}

/** Cleaned text as a shell should get it: what stood in plain quotes is put back as it was. */
export function asTyped({ text, at }: Located, original: string): string {
  return text.replace(/'[^'\n]*'|"(?:[^"\\\n]|\\.)*"/g, (cleaned: string, index: number) => {
    const typed = original.slice(at[index], at[index + cleaned.length - 1] + 1);
    return typed[0] === cleaned[0] && typed.at(-1) === cleaned[0] && !/[\r\n]/.test(typed)
      ? typed
      : cleaned;
  });
}

export interface Word extends Located {
  /** With its quotes, substitutions and variables. */
  typed: string;
}

const GAP = /\s*/y;
const END_OF_COMMAND = /[|;#)]|&(?!>)|$/y;
const REDIRECTION = /(?:\d*(?:<<[<-]?|>[>|&]?|<[>&]?)|&>>?)(?!\()[ \t]*/y;
const CLOSERS: Record<string, string> = { "'": "'", '"': '"', '`': '`', '(': ')' };

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

function opensPart(text: string, at: number, inside: string): boolean {
  if (text[at] === '`' || (text[at] === '(' && text[at - 1] === '$')) return true;
  if (inside === '"') return false;
  return text[at] === '(' ? inside !== '' || /[<>]/.test(text[at - 1]) : text[at] in CLOSERS;
}

/** A word goes on through quotes, `…`, $(…) and <(…). */
function endOfWord(source: Located, start: number): number {
  const { text } = source;
  const open: number[] = [];
  let at = start;
  for (; at < text.length; at++) {
    const inside = open.length > 0 ? text[open[open.length - 1]] : '';
    if (text[at] === CLOSERS[inside]) open.pop();
    else if (inside === "'") continue;
    else if (text[at] === '\\') at++;
    else if (opensPart(text, at, inside)) open.push(at);
    else if (!inside && /^([\s|;&)]|[<>](?!\())/.test(text.slice(at, at + 2))) break;
  }
  if (open.length === 0) return Math.min(at, text.length);
  const what = text[open[0]] === '(' ? 'bracket' : 'quote';
  throw new SpanError(`This ${what} is never closed.`, spanOf(source, open[0], open[0] + 1));
}

/** shlex takes the quotes off, and the characters that remain are traced back to their places. */
function unquote(raw: Located): Located {
  let text: string;
  try {
    text = split(raw.text).join(' ');
  } catch {
    throw new SpanError('The quoting here is not valid shell.', spanOf(raw));
  }
  let next = 0;
  const at = text.split('').map((character) => {
    const found = raw.text.indexOf(character, next);
    next = found < 0 ? raw.text.length : found + 1;
    return raw.at[next - 1];
  });
  return { text, at };
}

interface Ahead {
  /** The text from the next word on. */
  rest: string;
  startsLine: boolean;
  redirects: boolean;
}

/** The words up to a pipe, a list operator or a comment. They are read only as far as wanted. */
export class ShellWords {
  /** The offset of what has not been read. */
  position = 0;

  constructor(
    private readonly source: Located,
    private readonly original: string,
  ) {}

  peek(): Ahead | undefined {
    const { text } = this.source;
    const gap = matchAt(GAP, text, this.position) ?? '';
    const start = this.position + gap.length;
    if (matchAt(END_OF_COMMAND, text, start) !== undefined) return undefined;
    const redirects = matchAt(REDIRECTION, text, start) !== undefined;
    return { rest: text.slice(start), startsLine: gap.includes('\n'), redirects };
  }

  /** A redirection and its target are one word. */
  next(): Word | undefined {
    const ahead = this.peek();
    if (!ahead) return undefined;
    const start = this.source.text.length - ahead.rest.length;
    const operator = matchAt(REDIRECTION, this.source.text, start) ?? '';
    this.position = endOfWord(this.source, start + operator.length);
    const raw = slice(this.source, start, this.position);
    return { ...unquote(raw), typed: asTyped(raw, this.original) };
  }
}
