import { distance } from 'fastest-levenshtein';

const MOST_SUGGESTIONS = 3;
const LONGEST_COMPARED = 120;

/** The known names that a mistyped one could stand for, likeliest first. */
export function closestNames(typed: string, known: Iterable<string>, mostEdits?: number): string[] {
  const wanted = typed.slice(0, LONGEST_COMPARED).toLowerCase();
  const allowed = mostEdits ?? Math.max(2, Math.floor(wanted.length / 3));
  const editsTo = (name: string) => {
    const edits = distance(wanted, name);
    // Older perfs had "IPC" for what is now tma_info_thread_ipc.
    if (wanted.length > 2 && name.startsWith('tma_') && name.endsWith(`_${wanted}`)) return 0;
    // A name that was cut short, such as "l1d_pend_miss", is a near miss too.
    return wanted.length > 3 && name.startsWith(wanted) ? Math.min(edits, 2) : edits;
  };
  return [...new Set(known)]
    .map((name) => ({ name, edits: editsTo(name.toLowerCase()) }))
    .filter(({ edits }) => edits <= allowed && edits < wanted.length)
    .sort((a, b) => a.edits - b.edits || (a.edits === 0 ? a.name.length - b.name.length : 0))
    .slice(0, MOST_SUGGESTIONS)
    .map(({ name }) => name);
}
