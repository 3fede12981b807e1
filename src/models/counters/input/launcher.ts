import { type Located, quoted, slice } from './located';

/** What stands before perf on its line. */
export interface Launcher {
  /** The part that is shell, without a prompt or a sentence. */
  shell: Located;
  /** A quote that is open where perf starts. As markup, it is no part of the command. */
  enclosure?: { quote: string; isMarkup: boolean };
  /** It hands its arguments to a second shell, which takes off one more layer of quotes. */
  reparses: boolean;
  /** A sentence about words that were taken for prose. */
  note?: string;
}

const PROGRAMS = `sudo doas env taskset numactl chrt nice ionice timeout time nohup stdbuf setarch
  cgexec exec command do ssh watch docker podman kubectl adb srun mpirun mpiexec chroot unshare
  nsenter setsid xargs strace eval`.split(/\s+/);
const PROGRAM = new RegExp(String.raw`^\s*(${PROGRAMS.join('|')})\s`, 'i');
const REPARSING = /(^|\s)(ssh|watch|eval|adb shell)\s[^;&|]*$/;
/** zsh's arrow is followed by the folder and the branch. */
const PROMPT =
  /^[^;&|'"`=]*(?:[$#%❯]|[^\s\d]>)\s|^\s*➜\s+\S+\s(?:git:\S+\s(?:✗\s)?)?|^\s*[$#%➜](?![\w({])/;
const TITLE = /^[^;&|"`=]*:\s|^\s*(?:\d+[.)]|[-*•])\s/;
const PROSE = /^[\p{L}\s,.'!?(]*$/u;
const MAX_LINE = 2000;

const isProse = (text: string) => PROSE.test(text) && !PROGRAM.test(text) && text.trim() !== '(';

/** The offset of a quote that is still open at the end. An apostrophe inside a word is none. */
function openQuoteIn(text: string): number | undefined {
  let open: number | undefined;
  for (const { index, 0: mark } of text.matchAll(/\\.|["`]|(?<!\p{L})'|'(?!\p{L})/gu)) {
    if (open === undefined && mark.length === 1) open = index;
    else if (open !== undefined && text[open] === mark) open = undefined;
  }
  return open;
}

/** `before` is perf's line up to its name. */
export function readLauncher(before: Located): Launcher {
  let shell = slice(before, -MAX_LINE);
  const drop = (pattern: RegExp) =>
    (shell = slice(shell, pattern.exec(shell.text)?.[0].length ?? 0));
  drop(PROMPT);
  drop(TITLE);
  const open = openQuoteIn(shell.text);
  const enclosure =
    open === undefined
      ? undefined
      : { quote: shell.text[open], isMarkup: isProse(shell.text.slice(0, open)) };
  if (enclosure?.isMarkup) {
    shell = slice(shell, (open ?? 0) + 1);
    drop(PROMPT);
  }
  const [words] = shell.text.split(/(?<!\S)(?:(?:sudo|doas)\s|\S*\/$)/i);
  const prose = isProse(words) ? words.trim() : '';
  if (prose) shell = slice(shell, words.length);
  drop(/^\s*/);
  return {
    shell,
    enclosure,
    reparses: (!enclosure || enclosure.isMarkup) && REPARSING.test(shell.text),
    note: /\p{L}/u.test(prose)
      ? `The commands offered here leave out ${quoted(prose)}.`
      : undefined,
  };
}
