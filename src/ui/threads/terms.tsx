import { Term } from '../kit/Term';

const HINTS = {
  Shards:
    'The parts of the table, each with its own tree, lock and cache. A thread lives in shard tid mod shards. perf had 1 until 2017, then 256, and has 8 today.',
  last_match:
    "A shard's cache of one entry: the thread that it found last. It holds no reference. From 4.19 the tree design uses it only while perf is single-threaded.",
  Lock: "The shard's reader-writer lock. findnew and remove take it for writing, find for reading.",
  'Dead list':
    'Threads that were removed from the tree, but that somebody still holds a reference to.',
  references:
    'One is the tree’s, and each lookup takes another until its put. At 0 the thread is freed.',
  Lookups: "Searches of a shard. Looking up a new thread's process leader counts as one more.",
  'Nodes visited': 'Tree nodes, or entries of a hashmap chain, whose tid was compared.',
  Memory:
    'The array of shards, plus the tree nodes or hashmap entries and buckets at the end of the run, on x86-64. It leaves out the rest of struct thread, and malloc’s overhead.',
  Script:
    'One op a line: findnew PID/TID, find TID, put TID, remove TID. The pid may be left out. # starts a comment.',
};

export function TableTerm({ name }: { name: keyof typeof HINTS }) {
  return <Term hint={HINTS[name]}>{name}</Term>;
}
