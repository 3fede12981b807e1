import { DEFAULT_COSTS, DEFAULT_LOAD } from '../../base/threads-settings';
import type { Op, ThreadsScenario } from '../../scenario/threads';
import type { Example } from '../kit/ExampleList';

const TABLE = { version: 1, kind: 'threads', lastMatch: true } as const;

const findnew = (tid: number, pid = tid): Op => ({ op: 'findnew', pid, tid });
const find = (tid: number, pid = -1): Op => ({ op: 'find', pid, tid });
const put = (tid: number): Op => ({ op: 'put', tid });
const remove = (tid: number): Op => ({ op: 'remove', tid });
const sampled = (...tids: number[]) => tids.flatMap((tid) => [findnew(tid), put(tid)]);

export const FIRST_SCRIPT = [
  ...sampled(401, 402, 403, 400, 406, 407, 411, 404, 408, 412, 416, 420, 424, 428),
  find(416),
  find(416),
  remove(412),
  remove(400),
];

export const EXAMPLES: Example<ThreadsScenario>[] = [
  {
    title: 'Lookups, rotations, erases',
    lesson: 'tid mod 4 picks the shard. Rising tids keep tipping its tree to the right.',
    scenario: { ...TABLE, shards: 4, script: FIRST_SCRIPT },
    step: 95,
  },
  {
    title: 'Dead until the last put',
    lesson: 'A removed thread waits on the dead list, even while its tid is in use again.',
    scenario: {
      ...TABLE,
      shards: 1,
      script: [findnew(71, 70), find(71), remove(71), findnew(71, 70), put(71), put(71), put(71)],
    },
  },
  {
    title: 'An insert with no lock',
    lesson: 'A find learns a pid, and creates the leader in a shard that it has not locked.',
    scenario: { ...TABLE, shards: 4, script: [findnew(502), findnew(505, -1), find(505, 498)] },
  },
  {
    title: '1,000 threads in 256 shards',
    lesson: 'Each tree holds a handful of threads. Set Shards to 1 to see the walks grow.',
    scenario: { ...TABLE, shards: 256, load: DEFAULT_LOAD },
    step: 40_000,
  },
  {
    title: 'What do shards buy?',
    lesson: 'Shorter walks, and less waiting once there are many workers.',
    scenario: { ...TABLE, shards: 256, load: DEFAULT_LOAD, compare: DEFAULT_COSTS },
  },
];
