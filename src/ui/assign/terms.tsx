import { Term } from '../kit/Term';

const HINTS = {
  weight: 'How many counters an event may use. The kernel places the lightest events first.',
  overlap:
    "A flag on an event's constraint. The kernel saves its state after placing such an event, and may come back to move it.",
  pair: 'An AMD Zen event that needs two neighbouring counters: its own and the next one up.',
  gpmax:
    "The most general counters that may be used. The kernel halves it for Intel's HT bug, and takes one off for each pair.",
  nr_gp: 'How many general counters the search believes it has used. A restore gives none back.',
  stack: 'Saved states to go back to. The kernel keeps 2 (SCHED_STATES_MAX) and drops any more.',
};

export function Word({ term, children }: { term: keyof typeof HINTS; children?: string }) {
  return <Term hint={HINTS[term]}>{children ?? term}</Term>;
}
