const MOST_COMPLETIONS = 8;
const LONGEST_NAME = 200;

export interface Completion {
  /** The span of the name that is being typed. */
  start: number;
  end: number;
  names: string[];
}

/** The catalog's names for the word at the caret, if an event belongs there. */
export function completionAt(text: string, caret: number, known: readonly string[]) {
  const typed = /[\w.-]*$/.exec(text.slice(Math.max(0, caret - LONGEST_NAME), caret))?.[0] ?? '';
  const start = caret - typed.length;
  const before = text.slice(Math.max(0, start - LONGEST_NAME), start);
  const startsEvent = /(^|[,{]|\s-\w*e|--event=?|\bcpu\w*\/)[\s'"\\]*$/.test(before);
  if (typed.length < 2 || !startsEvent) return undefined;

  const wanted = typed.toLowerCase();
  const found = known.filter((name) => name.toLowerCase().includes(wanted));
  const isPrefix = (name: string) => Number(name.toLowerCase().startsWith(wanted));
  const names = found.sort((a, b) => isPrefix(b) - isPrefix(a)).slice(0, MOST_COMPLETIONS);
  if (names.length === 0 || found.some((name) => name.toLowerCase() === wanted)) return undefined;
  const end = caret + (/^[\w.-]*/.exec(text.slice(caret))?.[0].length ?? 0);
  return { start, end, names } satisfies Completion;
}
