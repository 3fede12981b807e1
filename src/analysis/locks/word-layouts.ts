/** What the bits of an owner word mean. */
import { InputError } from '../../base/input-error';

export type WordLayout = keyof typeof LOW_BITS;

const UNUSED = { name: 'unused', meaning: 'The word is not of this layout.' };
const READER_OWNED = { name: 'READER_OWNED', meaning: 'Readers hold it, or were the last to.' };

/** From bit 0 up. */
const LOW_BITS = {
  mutex: [
    { name: 'WAITERS', meaning: 'Threads are queued, so the unlock must wake one.' },
    { name: 'HANDOFF', meaning: 'The unlock must hand it straight to the first waiter.' },
    { name: 'PICKUP', meaning: 'It was handed to this task, which has yet to pick it up.' },
  ],
  rwsem: [
    READER_OWNED,
    { name: 'NONSPINNABLE', meaning: 'Do not spin on it (up to Linux 5.10: readers must not).' },
    { name: 'WR_NONSPINNABLE', meaning: 'Writers must not spin on it. Only up to Linux 5.10.' },
  ],
  'old-rwsem': [
    READER_OWNED,
    { name: 'ANONYMOUSLY_OWNED', meaning: 'No one task is known to own it, so do not spin.' },
    UNUSED,
  ],
};

function parseWord(text: string): bigint {
  const digits = /^(?:\w+\s?[=:]\s?)?(?:0x)?([\da-f]{1,16})(?:u?l{0,2})$/i.exec(
    text
      .trim()
      .slice(0, 100)
      .replace(/(?<=[\da-f])[_ `'](?=[\da-f])/gi, ''),
  )?.[1];
  if (!digits)
    throw new InputError('Type up to 16 hexadecimal digits, such as 0xffff8df20655b081.');
  return BigInt(`0x${digits}`);
}

/** RWSEM_OWNER_UNKNOWN, which the old rwsem held while a frozen file system owned it. */
const isOwnerUnknown = (word: bigint) => BigInt.asIntN(64, word | 1n) === -1n;

function verdictOf(word: bigint, layout: WordLayout, task: string | null): string {
  if (layout !== 'mutex' && isOwnerUnknown(word))
    return 'A writer holds it on behalf of no one task.';
  if (layout !== 'mutex' && word & 1n) {
    return task
      ? `Held by readers. The task at ${task} was one of them, and may have left.`
      : 'Held by readers.';
  }
  if (task) return `Held by the task whose task_struct is at ${task}.`;
  return 'It names no owner: the lock is free, or its new owner has yet to write the word.';
}

/** As perf's get_lock_owner does: the low three bits are flags, and the rest is a task_struct's address. */
export function decodeWord(text: string, layout: WordLayout) {
  const word = parseWord(text);
  const address = word & ~7n;
  const namesTask = address !== 0n && (layout === 'mutex' || !isOwnerUnknown(word));
  const task = namesTask ? `0x${address.toString(16)}` : null;
  return {
    bits: word.toString(2).padStart(64, '0'),
    task,
    flags: LOW_BITS[layout].map((flag, bit) => ({
      ...flag,
      bit,
      isSet: ((word >> BigInt(bit)) & 1n) === 1n,
    })),
    verdict: verdictOf(word, layout, task),
  };
}
