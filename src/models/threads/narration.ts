import { plural } from '../../base/units';
import type { Op } from '../../scenario/threads';
import { LEFT, type RotationCause, type TreeEvent } from './rb-tree';
import type { Shard, Thread } from './shard';
import type { TableDesign, TableEvent } from './table';

export interface Narration {
  text: string;
  /** The function of Linux 6.1 that the step stands for. */
  source: string;
}

const LOOKUP = '____machine__findnew_thread';
const REMOVE = '__machine__remove_thread';
const INSERT_FIX = 'rb_insert_color';
const ERASE_FIX = '____rb_erase_color';
const ENTRY = {
  findnew: 'machine__findnew_thread',
  find: 'machine__find_thread',
  remove: REMOVE,
  put: 'thread__put',
};

const ROTATIONS: Record<RotationCause, [reason: string, source: string]> = {
  'inner-child': ['Two reds form a zigzag and the uncle is not red', INSERT_FIX],
  'outer-child': ['Two reds are in line and the uncle is not red', INSERT_FIX],
  'red-sibling': ['One side lacks a black node and its sibling is red', ERASE_FIX],
  'inner-nephew': ['One side lacks a black node and only its near nephew is red', ERASE_FIX],
  'outer-nephew': ['The side that lacks a black node borrows one from its sibling', ERASE_FIX],
};

const say = (source: string, text: string): Narration => ({ source, text });
const references = (thread: Thread) => plural(thread.refs, 'reference');

function narrateUnlink({ node, heir, bySuccessor }: TreeEvent<Thread> & { kind: 'unlink' }) {
  if (!heir) return `${node.tid} has no children, and simply leaves the tree.`;
  return bySuccessor
    ? `${node.tid} leaves the tree, and its successor ${heir.tid} takes its place and colour.`
    : `${node.tid} leaves the tree, and its only child ${heir.tid} takes its place.`;
}

function narrateTree(event: TreeEvent<Thread>): Narration {
  const { tid } = event.node;
  switch (event.kind) {
    case 'link': {
      const place = event.parent ? `a red leaf under ${event.parent.tid}` : 'the root';
      return say('rb_link_node', `${tid} is new: it becomes ${place}, with the tree's reference.`);
    }
    case 'red-uncle':
      return say(
        INSERT_FIX,
        `${tid} and its parent are both red, and so is its uncle: ${event.parent.tid} and ${event.uncle.tid} turn black, and ${event.grandparent.tid} turns red.`,
      );
    case 'black-root':
      return say(INSERT_FIX, `The root is always black, so ${tid} turns black.`);
    case 'unlink':
      return say('__rb_erase_augmented', narrateUnlink(event));
    case 'black-nephews':
      return say(
        ERASE_FIX,
        `One side lacks a black node and its sibling ${tid} has no red child: ${tid} turns red, and the shortage moves up.`,
      );
    case 'absorb':
      return say(
        'rb_erase',
        `${tid} turns black, which makes up for the black node that was lost.`,
      );
    case 'rotate': {
      const [reason, source] = ROTATIONS[event.why];
      const way = event.toward === LEFT ? 'left' : 'right';
      return say(source, `${reason}: rotate ${way} at ${event.sunk.tid}, which lifts ${tid}.`);
    }
  }
}

function narrateLock({ op, tid }: Op, shard: Shard, shards: number): string {
  const key = tid < 0 ? `${tid} is ${tid >>> 0} unsigned, and that` : tid;
  const place = shards > 1 ? `${key} mod ${shards} is ${shard.index}` : 'There is only one shard';
  return `${place}, so ${op} takes the ${shard.lock} lock of shard ${shard.index}.`;
}

function narrateUnlock({ node, outcome }: TableEvent & { kind: 'unlock' }, { tid }: Op): string {
  if (!node) return `${tid} is not in the tree: find unlocks and returns NULL.`;
  return `The lock is released, and the caller gets the ${outcome} thread ${tid}, which now has ${references(node)}.`;
}

function narratePut(node: Thread, { op }: Op): string {
  const whose = op === 'remove' ? "The tree's reference" : "The script's oldest reference";
  return node.refs === 0
    ? `${whose} to ${node.tid} was the last: the thread leaves the dead list and is freed.`
    : `${whose} to ${node.tid} is dropped, which leaves ${references(node)}.`;
}

function narrateLeader({ node, learned }: TableEvent & { kind: 'leader' }): Narration {
  const lookup = `to share its memory maps, perf looks up the leader ${node.pid}, with no further lock.`;
  return learned
    ? say('machine__update_thread_pid', `${node.tid} learns its pid: ${lookup}`)
    : say('thread__init_maps', `${node.tid} is not its process's leader: ${lookup}`);
}

export function narrate(event: TableEvent, op: Op, shard: Shard, design: TableDesign): Narration {
  switch (event.kind) {
    case 'lock':
      return say(ENTRY[op.op], narrateLock(op, shard, design.shards));
    case 'unlock':
      return say(ENTRY[op.op], narrateUnlock(event, op));
    case 'cache-hit':
      return say('threads__get_last_match', `last_match is ${event.node.tid}: no walk is needed.`);
    case 'cache-miss':
      return say(
        'threads__get_last_match',
        `last_match is ${event.node.tid}, not ${event.tid}, so it is cleared.`,
      );
    case 'visit': {
      const [relation, way] = event.tid < event.node.tid ? ['less', 'left'] : ['greater', 'right'];
      return say(LOOKUP, `${event.tid} is ${relation} than ${event.node.tid}: go ${way}.`);
    }
    case 'match': {
      const cached = design.lastMatch ? ', and becomes last_match' : '';
      return say(LOOKUP, `${event.node.tid} is found${cached}.`);
    }
    case 'leader':
      return narrateLeader(event);
    case 'leader-done':
      return say(
        'thread__put',
        `${event.node.tid} shares the maps of ${event.leader.tid}, and the lookup's reference to the leader is dropped.`,
      );
    case 'uncache':
      return say(REMOVE, `last_match is ${op.tid}, so it is cleared, before any lock is taken.`);
    case 'bury':
      return say(REMOVE, `${op.tid} joins the dead list, with ${references(event.node)}.`);
    case 'put':
      return say('thread__put', narratePut(event.node, op));
    case 'removed':
      return say(REMOVE, `${op.tid} is removed, and the write lock is released.`);
    case 'ignored':
      return say(
        ENTRY[op.op],
        `${op.op === 'put' ? 'The script holds no reference to' : 'No live thread has tid'} ${op.tid}, so nothing happens.`,
      );
    default:
      return narrateTree(event);
  }
}
