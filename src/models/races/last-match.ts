import { type Behaviour, optionAt, type Program, type Race } from './race';

type ReaderLine = 'A1' | 'A2' | 'A3' | 'A4' | 'A5' | 'A6';
type RemoverLine = 'B1' | 'B2' | 'B3' | 'B4' | 'B5';

export interface LastMatchState {
  a: ReaderLine | null;
  b: RemoverLine | null;
  lookup: number;
  lock: 'free' | 'read' | 'write';
  /** Who points at the thread: the cache, the tree, and worker A's local variable. */
  cached: boolean;
  inTree: boolean;
  held: 'no' | 'pointer' | 'reference';
  /** The thread is freed when this reaches 0. */
  refs: number;
  readAfterFree: boolean;
  crashed: boolean;
}

/** The first lookup refills the cache, and the second trips over it. */
const LOOKUPS = 2;

function programs(fixed: boolean): Record<'A' | 'B', Program> {
  const find = 'machine__find_thread';
  const lookup = '____machine__findnew_thread';
  const remove = '__machine__remove_thread';
  const fix = 'changed';
  return {
    A: {
      name: 'Worker A',
      role: 'looks up thread T, twice',
      lines: [
        { id: 'A1', code: 'take the read lock', fn: find },
        { id: 'A2', code: fixed ? 'th = NULL  (cache off)' : 'th = last_match', fn: lookup, fix },
        {
          id: 'A3',
          code: fixed ? 'miss: th = search' : 'miss: last_match = th = search',
          fn: lookup,
          fix,
        },
        { id: 'A4', code: 'assert th.refcnt; th.refcnt++', fn: 'thread__get' },
        { id: 'A5', code: 'release the read lock', fn: find },
        { id: 'A6', code: 'use th; th.refcnt--', fn: 'thread__put' },
      ],
    },
    B: {
      name: 'Worker B',
      role: 'removes T',
      lines: [
        { id: 'B1', code: fixed ? 'nothing  (cache off)' : 'last_match = NULL', fn: remove, fix },
        { id: 'B2', code: 'take the write lock', fn: remove },
        { id: 'B3', code: 'move T from tree to dead list', fn: remove },
        { id: 'B4', code: 'release the write lock', fn: remove },
        { id: 'B5', code: 'T.refcnt--; free at 0', fn: 'thread__put' },
      ],
    },
  };
}

function nextLookup({ lookup }: LastMatchState): Partial<LastMatchState> {
  return lookup < LOOKUPS ? { a: 'A1', lookup: lookup + 1 } : { a: null };
}

function dropped({ refs, cached }: LastMatchState): string {
  if (refs > 1) return `the count falls to ${refs - 1}.`;
  return `it is the last, so T is freed${cached ? ' while last_match still points at it' : ''}.`;
}

function readCache({ cached, refs, inTree }: LastMatchState, fixed: boolean) {
  if (!cached) {
    const why = fixed ? 'The cache is off while perf has several threads' : 'The cache is empty';
    return { changes: { a: 'A3' } as const, text: `${why}, so worker A must search the tree.` };
  }
  const what = inTree ? 'T' : refs > 0 ? 'T, which has left the tree' : 'T, which is freed';
  return {
    changes: { a: 'A4', held: 'pointer', readAfterFree: refs === 0 } as const,
    text: `Worker A finds ${what}${inTree ? '' : ','} in last_match, and has no reference to it yet.`,
  };
}

const reader = (fixed: boolean): Behaviour<LastMatchState, ReaderLine> => ({
  A1: ({ lock, lookup }) =>
    lock === 'write'
      ? { blocked: 'Worker B holds the write lock until B4.' }
      : {
          changes: { a: 'A2', lock: 'read' },
          text: `Worker A starts lookup ${lookup} and takes the shard's read lock.`,
        },
  A2: (state) => readCache(state, fixed),
  A3: ({ inTree }) => {
    if (!inTree) return { changes: { a: 'A5' }, text: 'T has left the tree: the lookup fails.' };
    return {
      changes: { a: 'A4', held: 'pointer', cached: !fixed },
      harm: !fixed,
      text: fixed
        ? "Worker A finds T in the tree, where the lock keeps it and the tree's reference alive."
        : 'Worker A finds T in the tree and puts it back in last_match, which worker B will not clear again.',
    };
  },
  A4: ({ refs }) =>
    refs === 0
      ? {
          changes: { a: null, b: null, crashed: true },
          harm: true,
          text: 'Worker A takes a reference on a count of zero, and the assertion aborts perf.',
        }
      : {
          changes: { a: 'A5', held: 'reference', refs: refs + 1 },
          text: `Worker A takes a reference: the count is ${refs + 1}.`,
        },
  A5: (state) => ({
    changes: { lock: 'free', ...(state.held === 'no' ? nextLookup(state) : { a: 'A6' }) },
    text: 'Worker A releases the read lock.',
  }),
  A6: (state) => ({
    changes: { ...nextLookup(state), held: 'no', refs: state.refs - 1 },
    text: `Worker A uses T and drops its reference: ${dropped(state)}`,
  }),
});

const remover = (fixed: boolean): Behaviour<LastMatchState, RemoverLine> => ({
  B1: () => ({
    changes: { b: 'B2', cached: false },
    text: fixed
      ? 'Worker B begins to remove T. The cache is off, so there is nothing to clear.'
      : 'Worker B clears last_match, before it has taken any lock.',
  }),
  B2: ({ lock }) =>
    lock === 'read'
      ? { blocked: 'Worker A holds the read lock until A5.' }
      : { changes: { b: 'B3', lock: 'write' }, text: "Worker B takes the shard's write lock." },
  B3: () => ({
    changes: { b: 'B4', inTree: false },
    text: 'Worker B erases T from the tree and puts it on the dead list.',
  }),
  B4: () => ({ changes: { b: 'B5', lock: 'free' }, text: 'Worker B releases the write lock.' }),
  B5: (state) => ({
    changes: { b: null, refs: state.refs - 1 },
    text: `Worker B drops the tree's reference: ${dropped(state)}`,
  }),
});

const ENDINGS = {
  'freed-under-reader': {
    bad: true,
    label: 'Freed under the reader',
    message: 'T was freed between the read of last_match and thread__get, and perf aborts.',
  },
  'read-after-free': {
    bad: true,
    label: 'Read after the free',
    message: 'last_match handed out a thread that was freed already, and perf aborts.',
  },
  dangling: {
    bad: true,
    label: 'Cache left dangling',
    message: 'last_match points at freed memory, which the next lookup in this shard will read.',
  },
  clean: {
    bad: false,
    label: 'Freed cleanly',
    message: 'T was freed after its last use, and nothing points at it.',
  },
};

/** perf 4.18's one-entry cache holds no reference, and is cleared outside the shard's lock. */
export function lastMatch(fixed: boolean): Race<LastMatchState, keyof typeof ENDINGS> {
  const reading = reader(fixed);
  const removing = remover(fixed);
  const finished = ({ crashed }: LastMatchState, done: string) =>
    crashed ? 'perf has aborted.' : done;
  return {
    programs: programs(fixed),
    setting: `Thread T is in the tree, which holds its only reference${fixed ? '' : ', and in the cache, which holds none'}.`,
    start: {
      a: 'A1',
      b: 'B1',
      lookup: 1,
      lock: 'free',
      cached: !fixed,
      inTree: true,
      held: 'no',
      refs: 1,
      readAfterFree: false,
      crashed: false,
    },
    option: (state, actor) =>
      actor === 'A'
        ? optionAt(reading, state.a, state, finished(state, 'Both lookups are done.'))
        : optionAt(removing, state.b, state, finished(state, 'T is removed.')),
    variables: (state) => [
      { name: 'last_match', value: state.cached ? 'T' : 'NULL' },
      { name: 'T.refcnt', value: state.refs > 0 ? `${state.refs}` : '0, freed' },
      {
        name: 'shard lock',
        value: { free: 'free', read: 'read, by A', write: 'write, by B' }[state.lock],
      },
      { name: 'th', value: state.held === 'no' ? 'NULL' : 'T', owner: 'A' },
      { name: 'lookup', value: `${state.lookup} of ${LOOKUPS}`, owner: 'A' },
    ],
    endings: ENDINGS,
    endingOf({ crashed, readAfterFree, cached }) {
      if (crashed) return readAfterFree ? 'read-after-free' : 'freed-under-reader';
      return cached ? 'dangling' : 'clean';
    },
  };
}
