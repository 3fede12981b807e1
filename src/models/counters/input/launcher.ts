import { type Located, quoted, slice } from './located';
import { shellWord, ShellWords } from './shell-words';

/** How perf is started, since that changes what it measures. */
export interface Launcher {
  /** Ready for a shell, and ending with perf itself. */
  words: string[];
  /** A sentence about what came before them. */
  note?: string;
}

/** These pass their last arguments on as they are, so the quoting of what follows holds. */
const WRAPPERS =
  'env taskset numactl chrt nice ionice timeout time nohup stdbuf setarch cgexec systemd-run';
const START = new RegExp(
  String.raw`(?<=(?:^|:\s)\s*)(?:${WRAPPERS.replaceAll(' ', '|')}|[a-z_]\w*=\S*)\s|(?<!\S)(?:sudo|doas)\s`,
  'i',
);
/** zsh's arrow is followed by the folder and the branch. */
const PROMPT = /^.*[$#%>❯]\s|^\s*➜\s+\S+\s(?:git:\S+\s(?:✗\s)?)?|^\s*[$#%➜]/;
const MAX_LINE = 2000;

function wordsOf(text: Located): string[] {
  const reader = new ShellWords(text);
  const words: string[] = [];
  for (let word; (word = reader.next());) {
    const [, name = '', value] = /^([a-z_]\w*=)?(.*)$/is.exec(word.text)!;
    words.push(name + shellWord(words.length === 0 && !name ? value.toLowerCase() : value));
  }
  return words;
}

/** `before` is perf's line up to its name, `perf`. */
export function readLauncher(before: Located, perf: string): Launcher {
  const line = slice(before, -MAX_LINE);
  const folder = /(?<![^\s;&|])[\w.~/+-]*\/$/.exec(line.text)?.[0] ?? '';
  const afterPrompt = PROMPT.exec(line.text)?.[0].length ?? 0;
  const typed = slice(line, afterPrompt, line.text.length - folder.length);
  const ownFrom = typed.text.search(/[^;&|]*$/);
  const found = typed.text.slice(ownFrom).search(START);
  const start = found < 0 ? typed.text.length : ownFrom + found;
  const dropped = typed.text.slice(0, start).trim();
  const isTitle = !/[a-z]/i.test(dropped) || dropped.endsWith(':');
  return {
    words: [...wordsOf(slice(typed, start)), shellWord(folder + perf.toLowerCase())],
    note: isTitle ? undefined : `The commands offered here leave out ${quoted(dropped)}.`,
  };
}
