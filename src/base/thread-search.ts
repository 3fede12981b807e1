import { matchesPattern } from './name-pattern';

/** What a search can find a thread by. */
export interface ThreadNames {
  name: string;
  tid: number;
  pid?: number;
  processName?: string;
  cgroup?: string;
  /** From before an exec or a rename. */
  earlierNames?: string[];
}

function termTest(term: string): (thread: ThreadNames) => boolean {
  // A pattern stands for a whole name, and any other term for a part of one.
  const hasName = (name: string) =>
    /[*?]/.test(term) ? matchesPattern(term, name) : name.includes(term);
  const number = /^\d+$/.test(term) ? Number(term) : NaN;
  // As perf, ftrace and the page's own labels print a thread: name[12], name[12/10], name-12, name 12.
  const [, labelName, ...tids] = /^(.*?)(?:\[(\d+)(?:\/\d+)?\]|[-: ](\d+))$/.exec(term) ?? [];
  const labelTid = Number(tids.find(Boolean));
  return ({ name, tid, pid, processName, cgroup, earlierNames = [] }) => {
    if (term.startsWith('/') && cgroup?.toLowerCase() === term) return true;
    if (tid === number || pid === number) return true;
    const own = [name, ...earlierNames].map((each) => each.toLowerCase());
    if (tid === labelTid && (labelName === '' || own.includes(labelName.trim()))) return true;
    if (own.some(hasName)) return true;
    // A pattern names a group of threads, so it does not reach the rest of their process.
    return processName !== undefined && processName.toLowerCase().includes(term);
  };
}

/** A search is alternatives between commas. Undefined for an empty one. */
export function threadMatcher(search: string): ((thread: ThreadNames) => boolean) | undefined {
  const terms = search.split(',').map((term) => term.trim().toLowerCase());
  const tests = terms.filter(Boolean).map(termTest);
  return tests.length === 0 ? undefined : (thread) => tests.some((test) => test(thread));
}
