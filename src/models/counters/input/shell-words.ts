import { quote, split } from 'shlex';
import { type Located, locate, replace, slice, SpanError, spanOf } from './located';

/** Undoes what mail, web pages and Windows do to a command. */
export function cleanPaste(text: string): Located {
  const repairs: [RegExp, string][] = [
    [/\r\n?/g, '\n'],
    [/[\u200b\u00ad\ufeff]|^[ \t]*```.*$|`/gm, ''],
    [/[\u00a0\u2007\u202f]/g, ' '],
    [/^[ \t]*>[> \t]*/gm, ' '],
    [/[‘’]/g, "'"],
    [/[“”]/g, '"'],
    [/(?<=^|\s)[–—](?=[a-z]{2,}[\s=-])(?!d+\s)/gim, '--'],
    [/[–—−‑]/g, '-'],
    [/\\[ \t]*(\n+|$)/g, ''],
  ];
  return repairs.reduce((cleaned, [pattern, by]) => replace(cleaned, pattern, by), locate(text));
}

export interface Word extends Located {
  /** A line ended before this word. */
  startsLine: boolean;
}

const GAP = /\s*/y;
const END_OF_COMMAND = /\d*[<>]|[|;&#]|$/y;
const WORD = /(?:\$\([^()\n]{0,200}\)|[^\s'"\\|;&<>]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")*/sy;

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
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

/** The words up to a pipe, redirection or comment. They are read only as far as they are wanted. */
export class ShellWords {
  private position = 0;

  constructor(private readonly source: Located) {}

  /** The rest of the text, from the next word on, and whether that is on a later line. */
  peek(): { rest: string; startsLine: boolean } | undefined {
    const { text } = this.source;
    const gap = matchAt(GAP, text, this.position) ?? '';
    const start = this.position + gap.length;
    if (matchAt(END_OF_COMMAND, text, start) !== undefined) return undefined;
    return { rest: text.slice(start), startsLine: gap.includes('\n') };
  }

  /** What has not been read. */
  get rest(): string {
    return this.source.text.slice(this.position);
  }

  next(): Word | undefined {
    const ahead = this.peek();
    if (!ahead) return undefined;
    const { text } = this.source;
    const start = text.length - ahead.rest.length;
    this.position = start + (matchAt(WORD, text, start) ?? '').length;
    if (/['"\\]/.test(text.charAt(this.position))) {
      throw new SpanError(
        'This quote is never closed.',
        spanOf(this.source, this.position, this.position + 1),
      );
    }
    return { ...unquote(slice(this.source, start, this.position)), startsLine: ahead.startsLine };
  }
}

const VARIABLE = /^\$(\w+|\{\w+\})$/;

/** Whether a shell might have expanded the word, which `shellWord` prevents. */
export const losesExpansion = (word: string) => /[*?]|\$[\w({]/.test(word) && !VARIABLE.test(word);

/** Quoted so that it runs nothing. A plain variable and a leading ~/ keep their meaning. */
export function shellWord(word: string): string {
  if (VARIABLE.test(word)) return `"${word}"`;
  return /^~\/./.test(word) ? `~/${quote(word.slice(2))}` : quote(word);
}
