import type { GlossaryEntry } from '../../models/counters/glossary/glossary';

const MOST_COMPLETIONS = 8;
const LONGEST_LIST = 4000;
const METRIC_PLACE = /(^|\s)(-\w*M|--metrics=?)[\s'"]*([\w.:-]+,)*$/;
const EVENT_PLACE = /(^|[,{]|\s-\w*e|--event=?|\b(cpu|armv)\w*\/)[\s'"\\]*$/;

export interface Completion {
  /** The span of the name that is being typed. */
  start: number;
  end: number;
  entries: GlossaryEntry[];
}

/** The entries that have every word of the query: by the start of the name, in it, then in its meaning. */
export function search(glossary: readonly GlossaryEntry[], query: string): GlossaryEntry[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const hasAll = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  const rank = ({ name }: GlossaryEntry) =>
    name.toLowerCase().startsWith(words[0] ?? '') ? 0 : hasAll(name) ? 1 : 2;
  return glossary
    .filter(({ name, meaning = '' }) => hasAll(`${name} ${meaning}`))
    .sort((a, b) => rank(a) - rank(b));
}

/** The names for the word at the caret, if an event or a metric belongs there. */
export function completionAt(text: string, caret: number, glossary: readonly GlossaryEntry[]) {
  const line = text.slice(Math.max(0, caret - LONGEST_LIST), caret);
  const typed = /(?<![\w.-])[\w.-]*$/.exec(line)?.[0] ?? '';
  const before = line.slice(0, line.length - typed.length);
  const option = METRIC_PLACE.test(before) ? '-M' : EVENT_PLACE.test(before) && '-e';
  if (typed.length < 2 || !option) return undefined;

  const found = search(glossary, typed).filter((entry) => entry.option === option);
  const isWhole = found.some(({ name }) => name.toLowerCase() === typed.toLowerCase());
  if (found.length === 0 || isWhole) return undefined;
  const end = caret + (/^[\w.-]*/.exec(text.slice(caret))?.[0].length ?? 0);
  const entries = found.slice(0, MOST_COMPLETIONS);
  return { start: caret - typed.length, end, entries } satisfies Completion;
}
