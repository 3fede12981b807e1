import { quote } from 'shlex';
import { InputError } from '../../../base/input-error';
import { readLauncher } from './launcher';
import { concat, type Located, replace, slice, SpanError, spanOf } from './located';
import {
  EVENT_SOURCES,
  OPTIONS,
  RECORD_OPTIONAL_VALUE,
  type Tool,
  unmodelledEffect,
} from './perf-options';
import { cleanPaste, losesExpansion, shellWord, ShellWords } from './shell-words';

export interface Command {
  tool: Tool;
  /** The text was an event list alone. */
  bare: boolean;
  /** The words that start perf, ready for a shell. */
  launcher: string[];
  /** One for each -e. */
  lists: Located[];
  /** How many -d. */
  detail: number;
  systemWide: boolean;
  cpuType?: string;
  /** An option such as -M brings events that we cannot see. */
  hiddenEvents: boolean;
  /** The words that a rewritten command keeps. */
  options: string[];
  workload: string[];
  /** One sentence for each thing in the text that is not modelled. */
  unmodelled: string[];
}

const PERF = /(?<![\w.-])perf(?:[_-][\d.]+)?[ \t]+(stat(?:[ \t]+record)?|record)(?![\w-])/gi;
const PROMPT = /^[ \t]*(?:[^\s$#%]{0,80}(?: [^\s$#%]{0,80}\])?[$%❯➜]|\S{1,80}#)[ \t]+/gm;
const TITLE_OR_COMMENT = /^[ \t]*#.*$|^.{1,200}:[ \t]*$/gm;

function emptyCommand(tool: Tool): Command {
  return {
    tool,
    bare: false,
    launcher: ['perf'],
    lists: [],
    detail: 0,
    systemWide: false,
    hiddenEvents: false,
    options: [],
    workload: [],
    unmodelled: [],
  };
}

/** A mail may have broken the list at a comma or inside a group. */
function wholeList(first: Located, words: ShellWords): Located {
  const parts = [first];
  const count = (text: string, brace: string) => text.split(brace).length - 1;
  let depth = 0;
  for (let part: Located | undefined = first; part;) {
    depth += count(part.text, '{') - count(part.text, '}');
    const rest = words.peek()?.rest ?? '-';
    const goesOn: boolean = depth > 0 || part.text.endsWith(',') || rest.startsWith(',');
    part = goesOn && !rest.startsWith('-') ? words.next() : undefined;
    if (part) parts.push({ text: ' ', at: [part.at[0] ?? 0] }, part);
  }
  return concat(parts);
}

function applyOption(command: Command, name: string, value?: Located): void {
  const { tool } = command;
  const spelled = name.length === 1 ? `-${name}` : `--${name}`;
  const is = (...names: string[]) => names.includes(name);
  if (is('e', 'event') && value) return void command.lists.push(value);
  if (tool === 'stat' && is('d', 'detailed')) {
    command.detail++;
    return;
  }
  if (is('a', 'all-cpus', 'C', 'cpu')) command.systemWide = true;
  if (is('cputype')) command.cpuType = value?.text;
  const effect = unmodelledEffect(tool, name);
  if (effect) {
    command.unmodelled.push(`${spelled.slice(0, 40)} is not modelled: ${effect}.`);
    command.hiddenEvents ||= EVENT_SOURCES.has(name);
  }
  if (is('filter')) return;
  if (!value) command.options.push(spelled);
  else if (OPTIONS[tool].withValue.has(name)) command.options.push(spelled, value.text);
  else command.options.push(`${spelled}${name.length === 1 ? '' : '='}${value.text}`);
}

function readOption(command: Command, word: Located, words: ShellWords): void {
  const { withValue } = OPTIONS[command.tool];
  const apply = (name: string, attached?: Located) => {
    const value = attached ?? (withValue.has(name) ? words.next() : undefined);
    if (!value && withValue.has(name)) {
      throw new SpanError(`${word.text.slice(0, 40)} needs a value after it.`, spanOf(word));
    }
    const isList = value && (name === 'e' || name === 'event');
    applyOption(command, name, isList ? wholeList(value, words) : value);
  };
  if (word.text.startsWith('--')) {
    const [name] = word.text.slice(2).split('=');
    const hasValue = word.text.includes('=');
    return apply(name.toLowerCase(), hasValue ? slice(word, name.length + 3) : undefined);
  }
  for (let index = 1; index < word.text.length; index++) {
    const name = word.text[index] === 'E' ? 'e' : word.text[index];
    const takesRest =
      withValue.has(name) || (command.tool === 'record' && RECORD_OPTIONAL_VALUE.has(name));
    if (takesRest && index + 1 < word.text.length) return apply(name, slice(word, index + 1));
    apply(name);
  }
}

function readArguments(command: Command, text: Located): Command {
  const words = new ShellWords(text);
  let inOptions = true;
  let awaitsWorkload = false;
  for (let ahead; (ahead = words.peek());) {
    const isOption: boolean = inOptions && /^--?[a-z]|^--(\s|$)/i.test(ahead.rest);
    // Only an option, or the program after "--", is taken for the rest of a wrapped line.
    if (ahead.startsLine && !isOption && !awaitsWorkload) break;
    const word = words.next();
    if (!word) break;
    awaitsWorkload = isOption && word.text === '--';
    inOptions = isOption && !awaitsWorkload;
    if (inOptions) readOption(command, word, words);
    else if (!awaitsWorkload) command.workload.push(word.text);
  }
  const targetsTask = command.options.some((word) => /^(-[ptu]|--(pid|tid|uid))$/.test(word));
  command.systemWide ||= command.workload.length === 0 && !targetsTask;
  if (command.workload.includes('-e')) {
    command.unmodelled.push(
      'An -e after the name of the program goes to the program, not to perf.',
    );
  }
  if ([...command.options, ...command.workload].some(losesExpansion)) {
    command.unmodelled.push(
      'A wildcard, a $(…) or a variable inside a word is plain text in the commands offered here.',
    );
  }
  if (/^[ \t]*</.test(words.rest)) {
    command.unmodelled.push('The commands offered here leave out the < that feeds the program.');
  }
  if (command.workload.length === 0 && /^[ \t]*;[ \t]*\w/.test(words.rest)) {
    command.unmodelled.push(
      'The ; ends the command, so what follows is not read. Put commas between events.',
    );
  }
  return command;
}

function readBareList(text: Located): Command {
  const repairs: [RegExp, string][] = [
    [/^[ \t]*['"]|['"][ \t]*$/gm, ''],
    [/(?<=[\w/}])[ \t]*\n\s*(?=[\w{])/g, ','],
  ];
  const list = repairs.reduce((rest, [pattern, by]) => replace(rest, pattern, by), text);
  return { ...emptyCommand('stat'), bare: true, lists: [list] };
}

/** A whole `perf stat` or `perf record` command, its options alone, or an event list. */
export function parseCommand(typed: string): Command {
  const source = replace(cleanPaste(typed), /(?<=[ \t])[ \t]+/g, '');
  const found = [...source.text.matchAll(PERF)].map((match) => {
    const end = match.index + match[0].length;
    const ahead = source.text.slice(end, end + 200);
    return {
      match,
      end,
      hasOptions: /^\s+-/.test(ahead),
      isProse: /^[^\n]*:\s*(\n|$)/.test(ahead),
    };
  });
  // A title or a sentence above the command may mention perf too.
  const chosen =
    found.find(({ hasOptions }) => hasOptions) ?? found.findLast(({ isProse }) => !isProse);
  if (!chosen) {
    const rest = replace(replace(source, PROMPT, ''), TITLE_OR_COMMENT, '');
    if (rest.text.trim() === '') {
      throw new InputError('There are no events. Give a perf stat command or an event list.');
    }
    const otherTool = /(?<![\w.-])perf[ \t]+\w+/i.exec(rest.text);
    if (otherTool) {
      const span = spanOf(rest, otherTool.index, otherTool.index + otherTool[0].length);
      throw new SpanError('Only perf stat and perf record are modelled.', span);
    }
    if (!/^\s*-/.test(rest.text)) return readBareList(rest);
    return {
      ...readArguments(emptyCommand('stat'), rest),
      bare: true,
      systemWide: /\s-[aC]\b/.test(` ${rest.text}`),
    };
  }
  const { match, end } = chosen;
  const command = emptyCommand(match[1].toLowerCase() === 'record' ? 'record' : 'stat');
  const lineStart = source.text.lastIndexOf('\n', match.index) + 1;
  const [perf] = match[0].split(/\s/);
  const { words, note } = readLauncher(slice(source, lineStart, match.index), perf);
  command.launcher = words;
  if (note) command.unmodelled.push(note);
  if (found.filter(({ hasOptions }) => hasOptions).length > 1) {
    command.unmodelled.push('Only the first perf command is read.');
  }
  return readArguments(command, slice(source, end));
}

/** The command with another event list, safe to paste into a shell. */
export function commandWith(command: Command, events: string): string {
  const workload = command.bare && command.workload.length === 0 ? ['./program'] : command.workload;
  return [
    ...command.launcher,
    command.tool,
    ...command.options.map(shellWord),
    `-e ${quote(events)}`,
    ...(workload.length > 0 ? ['--', ...workload.map(shellWord)] : []),
  ].join(' ');
}
